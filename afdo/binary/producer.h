#ifndef AFDO_BINARY_PRODUCER_H_
#define AFDO_BINARY_PRODUCER_H_

#include <compare>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "gcov_model/profile.h"

namespace afdo {

// The compiler that built some code.
struct Producer {
  auto operator<=>(const Producer&) const = default;

  // "GCC 12" or "LLVM".
  std::string Name() const;

  Compiler compiler = Compiler::kGcc;
  int gcc_version = 0;  // The major one.
};

// From DWARF's text. Nothing for an assembler, or another tool that reads no
// profile.
std::optional<Producer> ParseProducer(absl::string_view text);

}  // namespace afdo

#endif  // AFDO_BINARY_PRODUCER_H_
