#ifndef AFDO_ANALYSIS_FUNCTION_LABEL_H_
#define AFDO_ANALYSIS_FUNCTION_LABEL_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace afdo {

// The most that a short name takes, however much room there is, so that it
// reads the same in a log and in a page.
inline constexpr size_t kShortNameSize = 100;

// At most `size` bytes of `text`, with "..." for its middle. No character is
// wider than its bytes, so that is at most `size` columns too.
std::string CutMiddle(absl::string_view text, size_t size);

// How a report names a function. All that it returns is printable.
class FunctionLabel {
 public:
  // `stored` is the name in the profile, and `place` a file, or nothing.
  FunctionLabel(absl::string_view name, absl::string_view stored,
                absl::string_view place);

  // "name", or "name (place)".
  std::string Whole() const;
  const std::string& stored() const { return stored_; }

  // At most `size` bytes. What does not fit goes in this order: the return
  // type and directories, template arguments, parameters, and outer scopes. It
  // then ends in a tag such as "#1f0c9a", which is the function's own.
  std::string Short(size_t size = kShortNameSize) const;

  // "push_back in vector", for where only the first few letters may show.
  std::string MethodFirst() const;

  // Whether either spelling has `text` in it, in any case of ASCII letters.
  bool Contains(absl::string_view text) const;

  // Has Short() tag the different functions that are spelled alike, as a
  // class's destructors are.
  static void TellApart(absl::Span<FunctionLabel> labels);

 private:
  std::string name_;
  std::string stored_;
  std::string place_;
  bool has_twin_ = false;
};

}  // namespace afdo

#endif  // AFDO_ANALYSIS_FUNCTION_LABEL_H_
