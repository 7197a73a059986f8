#include "afdo/io/words.h"

#include "absl/strings/str_format.h"

namespace afdo {

uint32_t WordCursor::EntryCount(size_t min_size, absl::string_view entries) {
  const uint32_t count = U32(absl::StrFormat("the number of %s", entries));
  const uint64_t left = input_.remaining().value_or(UINT64_MAX);
  if (count <= left / min_size) return count;
  RejectLastWord(absl::StrFormat(
      "truncated or damaged: %d %s cannot fit in the %d bytes left", count,
      entries, left));
  return 0;
}

void WordCursor::ExpectTag(uint32_t tag, absl::string_view section) {
  if (const uint32_t found = U32(section); found != tag) {
    RejectLastWord(absl::StrFormat("found tag %#010x where %s (%#010x) belongs",
                                   found, section, tag));
  }
}

void WordCursor::RejectLastWord(absl::string_view cause) {
  if (ok()) status_ = input_.Error(input_.offset() - 4, cause);
}

}  // namespace afdo
