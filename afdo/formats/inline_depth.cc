#include "afdo/formats/inline_depth.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"

namespace afdo {

absl::Status CheckDepth(const Input& input, const Function& function) {
  if (function.records.size() <= kMaxInlineDepth ||
      std::ranges::count_if(function.records, [](const Record& record) {
        return record.is_body();
      }) <= kMaxInlineDepth)
    return absl::OkStatus();
  std::vector<uint32_t> depths;
  InlineDepths(function, depths);
  if (std::ranges::max(depths) <= kMaxInlineDepth) return absl::OkStatus();
  return input.Error(
      input.offset(),
      absl::StrCat("the function before here is inlined more than ",
                   kMaxInlineDepth, " levels deep"));
}

}  // namespace afdo
