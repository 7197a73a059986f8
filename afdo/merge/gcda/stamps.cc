#include "afdo/merge/gcda/stamps.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace afdo {

std::optional<std::string> StampTally::Describe(
    const std::vector<InputReport>& inputs) const {
  if (!std::ranges::contains(lost_, true)) return std::nullopt;
  const std::string* winner = nullptr;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (kept_[i] && !lost_[i] &&
        (winner == nullptr || inputs[i].path < *winner))
      winner = &inputs[i].path;
  }
  return absl::StrCat(
      "the inputs are from several builds of one source; the compiler takes "
      "the result, but for gcov ",
      winner == nullptr
          ? "no one build's notes fit all of it"
          : absl::StrCat("only the notes of ", *winner, "'s build fit it"),
      "; --for-build DIR makes it fit the notes in DIR");
}

}  // namespace afdo
