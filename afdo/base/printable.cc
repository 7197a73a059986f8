#include "afdo/base/printable.h"

#include <algorithm>

#include "absl/numeric/int128.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"

namespace afdo {

std::string Printable(absl::string_view text) {
  const auto plain_end = std::ranges::find_if(
      text, [](unsigned char byte) { return byte < 0x20 || byte >= 0x7f; });
  std::string result(text.begin(), plain_end);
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

std::string Grouped(__uint128_t number) {
  std::string digits = absl::StrFormat("%d", absl::uint128(number));
  for (size_t end = digits.size(); end > 3; end -= 3)
    digits.insert(end - 3, ",");
  return digits;
}

std::string ShellWord(absl::string_view path) {
  const bool plain = std::ranges::all_of(path, [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("+,-./:=@_", c);
  });
  // afdo_merge would take these for an option or a response file.
  const bool special = path.size() > 1 && (path[0] == '-' || path[0] == '@');
  std::string word = absl::StrCat(special ? "./" : "", path);
  if (plain) return word;
  return absl::StrCat("'", absl::StrReplaceAll(word, {{"'", "'\\''"}}), "'");
}

std::string Plural(size_t count, absl::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

}  // namespace afdo
