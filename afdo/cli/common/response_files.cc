#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/cli/common/options.h"
#include "afdo/io/text_file.h"

namespace afdo {
namespace {

constexpr int kMaxNesting = 16;
// A few files that each name the next many times would never end.
constexpr int kMaxNestedFiles = 10'000;

absl::Status SplitWords(const TextLine& line, std::vector<std::string>& words) {
  const std::string& text = line.text;
  char quote = 0;
  bool in_word = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (quote == 0 && absl::ascii_isspace(text[i])) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (text[i] == '\\' && quote != '\'') {
      // At the end of a line, it is a habit from the shell.
      if (++i < text.size()) {
        words.back() += text[i];
      } else if (words.back().empty()) {
        words.pop_back();
      }
    } else if (quote != 0 ? text[i] == quote
                          : text[i] == '"' || text[i] == '\'') {
      quote = quote != 0 ? 0 : text[i];
    } else {
      words.back() += text[i];
    }
  }
  return quote == 0 ? absl::OkStatus()
                    : LineError(line, "a quote is not closed");
}

absl::Status Expand(const std::vector<std::string>& arguments, int nesting,
                    int& nested_files, bool& options_ended,
                    std::vector<std::string>& expanded) {
  for (const std::string& argument : arguments) {
    options_ended |= argument == "--";
    if (options_ended || argument.size() < 2 || argument[0] != '@') {
      expanded.push_back(argument);
      continue;
    }
    if (nesting == kMaxNesting) {
      return absl::InvalidArgumentError(
          absl::StrCat(argument.substr(1), ": response files nest more than ",
                       kMaxNesting, " deep; does one name itself?"));
    }
    if (nesting > 0 && ++nested_files > kMaxNestedFiles) {
      return absl::InvalidArgumentError(
          absl::StrCat(argument.substr(1), ": response files name more than ",
                       kMaxNestedFiles, " others"));
    }
    AFDO_ASSIGN_OR_RETURN(const std::vector<TextLine> lines,
                          ReadTextLines(argument.substr(1)));
    std::vector<std::string> words;
    for (const TextLine& line : lines)
      AFDO_RETURN_IF_ERROR(SplitWords(line, words));
    AFDO_RETURN_IF_ERROR(
        Expand(words, nesting + 1, nested_files, options_ended, expanded));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ExpandResponseFiles(
    const std::vector<std::string>& arguments) {
  std::vector<std::string> expanded;
  int nested_files = 0;
  bool options_ended = false;
  AFDO_RETURN_IF_ERROR(
      Expand(arguments, 0, nested_files, options_ended, expanded));
  return expanded;
}

}  // namespace afdo
