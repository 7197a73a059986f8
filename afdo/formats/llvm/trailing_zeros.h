#ifndef AFDO_FORMATS_LLVM_TRAILING_ZEROS_H_
#define AFDO_FORMATS_LLVM_TRAILING_ZEROS_H_

#include <cstddef>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "afdo/io/input.h"
#include "gcov_model/function.h"

namespace afdo::llvm {

// The zeros at the end of a binary file. An unfinished copy has them in place
// of what it lacks, and they decode as well-formed records. A whole file ends
// in a few too, so they are refused only where something else shows a loss.
class TrailingZeros {
 public:
  // The input's window holds the whole file.
  explicit TrailingZeros(const Input& input);

  // How many of them come before `place`, which may be outside the file.
  size_t Before(const char* place) const;

  // Whether they hold the last count of a function that ends at `end`.
  bool HoldLastCount(const char* end, bool vtables) const;

  // The error for a file in which they are padding.
  absl::Status Refuse(absl::string_view evidence) const;

  // For numbers that end at `end`. No writer ends one in a needless byte.
  absl::Status CheckLastNumber(const char* end) const;

  // For a function whose last count they hold. Writers sort by location.
  absl::Status CheckLastRecord(const Function& function, const char* end) const;

 private:
  const Input& input_;
  absl::string_view zeros_;
};

}  // namespace afdo::llvm

#endif  // AFDO_FORMATS_LLVM_TRAILING_ZEROS_H_
