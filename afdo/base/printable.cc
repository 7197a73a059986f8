#include "afdo/base/printable.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace afdo {
namespace {

// A size up to which `text` is plain ASCII. The compiler checks a block at
// once.
size_t PlainStart(absl::string_view text) {
  constexpr size_t kBlock = 16;
  size_t size = 0;
  for (; size + kBlock <= text.size(); size += kBlock) {
    unsigned char odd = 0;
    for (size_t i = 0; i < kBlock; ++i)
      odd |= static_cast<unsigned char>(text[size + i] - 0x20) >= 0x5f;
    if (odd != 0) break;
  }
  return size;
}

}  // namespace

std::string Printable(absl::string_view text) {
  std::string result;
  result.reserve(text.size());
  result.append(text.data(), PlainStart(text));
  text.remove_prefix(result.size());
  unsigned char previous = 0;
  for (const unsigned char byte : text) {
    // 0x80 to 0x9f are controls alone, and after 0xc2 in UTF-8.
    const bool high_control =
        byte >= 0x80 && byte < 0xa0 && (previous < 0x80 || previous == 0xc2);
    if (byte < 0x20 || byte == 0x7f || high_control) {
      absl::StrAppendFormat(&result, "\\x%02x", byte);
      previous = 0;
    } else {
      result += static_cast<char>(previous = byte);
    }
  }
  return result;
}

std::string Plural(size_t count, absl::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

}  // namespace afdo
