#include "afdo/cli/common/help.h"

#include <climits>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/substitute.h"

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

namespace {

// `\&` keeps a line that starts with a dot or a quote from being a request.
std::string Text(absl::string_view text) {
  return "\\&" +
         absl::StrReplaceAll(
             text,
             {{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}, {"\n", "\n\\&"}});
}

}  // namespace

std::string ManPage(const Command& command) {
  const absl::string_view first_sentence =
      command.summary.substr(0, command.summary.find(". "));
  std::string page =
      absl::StrCat(".TH ", absl::AsciiStrToUpper(command.name),
                   " 1 \"\" afdo_merge\n.SH NAME\n", command.name, " \\- ",
                   Text(first_sentence), "\n.SH SYNOPSIS\n.B ", command.name,
                   "\n", Text(command.arguments), "\n.SH DESCRIPTION\n",
                   Text(command.summary), "\n.SH OPTIONS\n");
  for (const OptionGroup& group : command.groups) {
    absl::StrAppend(&page, ".SS ", Text(group.title), "\n");
    for (const Option& option : group.options) {
      const std::string names = absl::StrJoin(
          option.names, ", ", [](std::string* out, absl::string_view name) {
            absl::StrAppend(out, "\\fB", Text(Dashed(name)), "\\fR");
          });
      absl::StrAppend(&page, ".TP\n", names, " \\fI", Text(option.value_name),
                      "\\fR\n", Text(option.help), "\n");
    }
  }
  page += ".SH EXAMPLES\n";
  for (const Example& example : command.examples) {
    absl::StrAppend(&page, ".TP\n", Text(example.purpose), "\n.nf\n",
                    Text(example.command), "\n.fi\n");
  }
  return page;
}

std::string BashCompletion(const Command& command) {
  std::string words;
  for (const OptionGroup& group : command.groups) {
    for (const Option& option : group.options) {
      for (const absl::string_view name : option.names)
        absl::StrAppend(&words, " ", Dashed(name));
    }
  }
  return absl::Substitute(R"(_$0() {
  COMPREPLY=()
  [[ $$2 != -* ]] || mapfile -t COMPREPLY < <(compgen -W '$1' -- "$$2")
}
complete -o default -F _$0 $0
)",
                          command.name, words);
}

std::string ZshCompletion(const Command& command) {
  std::string script =
      absl::StrCat("#compdef ", command.name, "\n_arguments -S \\\n");
  for (const OptionGroup& group : command.groups) {
    for (const Option& option : group.options) {
      const std::string help = absl::StrReplaceAll(
          option.help,
          {{"'", "'\\''"}, {"\\", "\\\\"}, {"[", "\\["}, {"]", "\\]"}});
      const bool takes_value = !option.value_name.empty();
      const std::string value = absl::StrCat(
          ":", absl::StrReplaceAll(option.value_name, {{":", "\\:"}}),
          ":_files");
      for (const absl::string_view name : option.names) {
        absl::StrAppend(&script, "  '*", Dashed(name),
                        takes_value && name.size() > 1 ? "=" : "", "[", help,
                        "]", takes_value ? value : "", "' \\\n");
      }
    }
  }
  return script + "  '*:file:_files'\n";
}

}  // namespace afdo
