#include "afdo/io/text_file.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "afdo/base/status_macros.h"
#include "afdo/io/input.h"

namespace afdo {

absl::StatusOr<std::vector<TextLine>> SplitTextLines(absl::string_view name,
                                                     absl::string_view text) {
  if (absl::StrContains(text, '\0')) {
    return absl::InvalidArgumentError(absl::StrCat(
        name,
        ": not UTF-8 text: it holds NUL bytes, as UTF-16 and binary files do"));
  }
  const std::string unix_text =
      absl::StrReplaceAll(text, {{"\r\n", "\n"}, {"\r", "\n"}});
  std::vector<TextLine> lines;
  size_t number = 0;
  for (absl::string_view line : absl::StrSplit(unix_text, '\n')) {
    ++number;
    // On any line, because files get concatenated.
    line = absl::StripAsciiWhitespace(absl::StripPrefix(line, kByteOrderMark));
    if (line.empty() || line.front() == '#') continue;
    lines.push_back({std::string(line), absl::StrCat(name, ":", number)});
  }
  return lines;
}

absl::StatusOr<std::vector<TextLine>> ReadTextLines(const std::string& path) {
  AFDO_ASSIGN_OR_RETURN(Input input, Input::Open(path));
  AFDO_ASSIGN_OR_RETURN(const absl::string_view text, input.ReadAll());
  return SplitTextLines(input.name(), text);
}

absl::Status LineError(const TextLine& line, absl::string_view cause) {
  return absl::InvalidArgumentError(absl::StrCat(line.place, ": ", cause));
}

}  // namespace afdo
