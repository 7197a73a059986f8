#include "afdo/formats/gcda/header_reader.h"

#include <optional>

#include "absl/strings/str_format.h"
#include "afdo/formats/gcda/gcda_layout.h"
#include "afdo/io/words.h"

namespace afdo::gcda {

absl::Status ReadHeader(Input& input, uint32_t magic,
                        absl::string_view extension, GcdaHeader& header) {
  if (input.offset() + input.window().size() == 0)
    return input.Error(0, "the file is empty");
  if (input.window().size() < 4) return input.Truncated("the header");
  const std::optional<std::endian> order = OrderOfMagic(input.window(), magic);
  if (!order.has_value()) {
    return input.Error(input.offset(),
                       absl::StrFormat("not a %s file", extension));
  }
  input.Skip(4);
  WordCursor words(input, *order);
  header.order = *order;
  header.version = words.U32("the header");
  if (!IsGccRelease(header.version) || header.gcc() > kNewestGcdaGcc) {
    words.RejectLastWord(absl::StrFormat(
        "version %#x is not that of a %s file from GCC %d to %d or from Clang",
        header.version, extension, kOldestGcdaGcc, kNewestGcdaGcc));
  }
  header.stamp = words.U32("the header");
  if (Layout(header).has_checksum) header.checksum = words.U32("the header");
  return words.status();
}

}  // namespace afdo::gcda
