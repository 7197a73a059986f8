#include "afdo/cli/common/input_flags.h"

#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "afdo/base/printable.h"
#include "afdo/base/status_macros.h"
#include "afdo/inputs/input_list.h"

namespace afdo {

Option InputListOption(std::vector<MergeInput>& inputs) {
  return {{"input-files", "f"},
          "LIST",
          "A file with one [W,]FILE on each line, and # comments.",
          [&inputs](absl::string_view path) {
            AFDO_ASSIGN_OR_RETURN(const std::vector<MergeInput> listed,
                                  ReadInputList(std::string(path)));
            inputs.insert(inputs.end(), listed.begin(), listed.end());
            return absl::OkStatus();
          }};
}

Option FailureModeOption(FailureMode& mode) {
  return {{"failure-mode"},
          "MODE",
          "Fail if any input is bad (any, the default), only if all are "
          "(all), or never (warn). A bad input adds nothing.",
          [&mode](absl::string_view text) {
            AFDO_ASSIGN_OR_RETURN(const size_t choice,
                                  ParseChoice(text, {"any", "all", "warn"}));
            mode = static_cast<FailureMode>(choice);
            return absl::OkStatus();
          }};
}

Option RenameOption(RenameRules& rules) {
  return {{"rename"},
          "RE=REPLACEMENT",
          "Replace each match of RE in mangled names. Repeatable.",
          [&rules](absl::string_view text) { return rules.Add(text); }};
}

Option RenameFileOption(Renames& all,
                        std::vector<std::pair<std::string, Renames>>* files) {
  return {{"rename-file"},
          "FILE",
          "Rename functions by the lines of FILE: OLD NEW.",
          [&all, files](absl::string_view path) {
            AFDO_ASSIGN_OR_RETURN(const std::vector<TextLine> lines,
                                  ReadTextLines(std::string(path)));
            Renames own;
            AFDO_RETURN_IF_ERROR(ParseRenames(lines, own));
            if (files != nullptr) files->emplace_back(path, std::move(own));
            return ParseRenames(lines, all);
          }};
}

std::string DescribeIgnored(const std::vector<IgnoredFile>& files) {
  std::map<absl::string_view, size_t> counts;
  for (const IgnoredFile& file : files) ++counts[file.reason];
  return absl::StrCat(
      "Left out ", Plural(files.size(), "file"), " found in directories: ",
      absl::StrJoin(counts, ", ", [](std::string* out, const auto& one) {
        absl::StrAppend(out, one.first, " (", one.second, ")");
      }));
}

}  // namespace afdo
