#include "afdo/cli/common/help.h"

#include <climits>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace afdo {
namespace {

constexpr size_t kHelpColumn = 28;

}  // namespace

std::string Wrap(std::string line, size_t column, absl::string_view text,
                 size_t width) {
  std::string lines;
  const auto end_line = [&] {
    absl::StrAppend(&lines, std::exchange(line, ""), "\n");
  };
  if (!line.empty() && line.size() + 2 > column) end_line();
  // Text that fits is taken as one word.
  const bool fits = column + text.size() <= width;
  for (const absl::string_view word :
       absl::StrSplit(text, absl::MaxSplits(' ', fits ? 0 : INT_MAX))) {
    if (line.size() > column && line.size() + 1 + word.size() > width)
      end_line();
    line.resize(line.size() > column ? line.size() + 1 : column, ' ');
    absl::StrAppend(&line, word);
  }
  end_line();
  return lines;
}

std::string HelpText(const Command& command) {
  std::string text =
      absl::StrCat("Usage: ", command.name, " ", command.arguments, "\n\n",
                   Wrap("", 0, command.summary));
  for (const OptionGroup& group : command.groups) {
    absl::StrAppend(&text, "\n", group.title, ":\n");
    for (const Option& option : group.options) {
      std::string names = absl::StrJoin(
          option.names, ", ", [](std::string* out, absl::string_view name) {
            *out += Dashed(name);
          });
      if (!option.value_name.empty())
        absl::StrAppend(&names, " ", option.value_name);
      text += Wrap("  " + names, kHelpColumn, option.help);
    }
  }
  text += "\nExamples:\n";
  for (const Example& example : command.examples) {
    absl::StrAppend(&text, "  # ", example.purpose, "\n  ", example.command,
                    "\n");
  }
  return text;
}

}  // namespace afdo
