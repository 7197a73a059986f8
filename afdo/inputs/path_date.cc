#include "afdo/inputs/path_date.h"

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"

namespace afdo {
namespace {

// In `form`, 0 stands for a digit and x for a hexadecimal one.
bool StartsWithForm(absl::string_view text, absl::string_view form) {
  return text.size() >= form.size() &&
         std::equal(form.begin(), form.end(), text.begin(),
                    [](char wanted, char found) {
                      return wanted == '0'   ? absl::ascii_isdigit(found)
                             : wanted == 'x' ? absl::ascii_isxdigit(found)
                                             : wanted == found;
                    });
}

std::string WithoutUuids(absl::string_view path) {
  std::string text(path);
  for (const absl::string_view uuid :
       {"xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx",
        "xxxxxxxx_xxxx_xxxx_xxxx_xxxxxxxxxxxx"}) {
    for (size_t i = 0; i < path.size(); ++i) {
      if (StartsWithForm(path.substr(i), uuid))
        text.replace(i, uuid.size(), uuid.size(), ' ');
    }
  }
  return text;
}

// The characters around `text[begin, end)` that pass `test`, and those.
absl::string_view RunAround(absl::string_view text, size_t begin, size_t end,
                            bool (*test)(unsigned char)) {
  while (begin > 0 && test(text[begin - 1])) --begin;
  while (end < text.size() && test(text[end])) ++end;
  return text.substr(begin, end - begin);
}

// Words such as "trace" touch a date with letters too, but not with more
// digits, and are not wholly hexadecimal. `git describe` puts a g before its
// hash.
bool IsInHash(absl::string_view text, size_t begin, size_t size) {
  const absl::string_view hex =
      RunAround(text, begin, begin + size, absl::ascii_isxdigit);
  const absl::string_view word =
      RunAround(text, begin, begin + size, absl::ascii_isalnum);
  return std::ranges::count_if(hex, absl::ascii_isdigit) >
             static_cast<ptrdiff_t>(size) ||
         (hex.size() > size && absl::StripPrefix(word, "g") == hex);
}

int Number(absl::string_view text, size_t begin, size_t size) {
  int number = 0;
  return absl::SimpleAtoi(text.substr(begin, size), &number) ? number : 0;
}

// `text[begin]` starts a number.
std::optional<absl::CivilDay> DateAt(absl::string_view text, size_t begin) {
  const absl::string_view rest = text.substr(begin);
  const size_t digits =
      RunAround(text, begin, begin, absl::ascii_isdigit).size();
  const size_t gap = digits == 4 ? 1 : 0;
  if (gap != 0) {
    if (rest.size() < 10 || !absl::StrContains("-_./", rest[4]))
      return std::nullopt;
    const std::string form =
        std::string("0000") + rest[4] + "00" + rest[4] + "00";
    if (!StartsWithForm(rest, form) || StartsWithForm(rest, form + "0"))
      return std::nullopt;
  } else if ((digits != 8 && digits != 12 && digits != 14) ||
             IsInHash(text, begin, digits) ||
             (digits > 8 &&
              (Number(rest, 8, 2) > 23 || Number(rest, 10, 2) > 59))) {
    return std::nullopt;
  }
  const int month = Number(rest, 4 + gap, 2);
  const int day = Number(rest, 6 + 2 * gap, 2);
  const absl::CivilDay date(Number(rest, 0, 4), month, day);
  if (date.year() < 1990 || date.year() > 2199 || date.month() != month ||
      date.day() != day)
    return std::nullopt;
  return date;
}

}  // namespace

std::optional<absl::CivilDay> DateInPath(absl::string_view path) {
  const std::string text = WithoutUuids(path);
  for (size_t begin = text.size(); begin-- > 0;) {
    if (!absl::ascii_isdigit(text[begin]) ||
        (begin > 0 && absl::ascii_isdigit(text[begin - 1])))
      continue;
    if (const std::optional<absl::CivilDay> date = DateAt(text, begin))
      return date;
  }
  return std::nullopt;
}

}  // namespace afdo
