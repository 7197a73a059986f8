#include "afdo/cli/common/completion.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"

namespace afdo {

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
