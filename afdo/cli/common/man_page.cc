#include "afdo/cli/common/man_page.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

namespace afdo {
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

}  // namespace afdo
