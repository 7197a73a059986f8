#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "afdo/base/printable.h"
#include "afdo/base/status_macros.h"
#include "afdo/cli/merge/peers.h"
#include "afdo/io/file.h"

namespace afdo {

OptionGroup GcovToolOptions(MergeFlags& flags) {
  return {"As in gcov-tool merge, merge-stream and rewrite",
          {{{"weight", "w"},
            "W1,W2,...",
            "A weight for each input in turn.",
            [&](absl::string_view text) {
              flags.weights.clear();
              for (const absl::string_view weight : absl::StrSplit(text, ',')) {
                AFDO_ASSIGN_OR_RETURN(flags.weights.emplace_back(),
                                      Weight::Parse(weight));
              }
              return absl::OkStatus();
            }}}};
}

bool IsSubcommand(absl::string_view operand) {
  return (operand == "merge" || operand == "merge-stream" ||
          operand == "rewrite") &&
         !IdentityOf(std::string(operand)).has_value();
}

void RespellGcovTool(const Command& command,
                     std::vector<std::string>& arguments) {
  if (arguments.empty() || !IsSubcommand(arguments[0])) return;
  for (size_t i = 1; i < arguments.size() && arguments[i] != "--"; ++i) {
    std::string& argument = arguments[i];
    uint64_t number = 0;
    if (argument == "-v") {
      argument = "--verbose";
    } else if (argument == "-o" || argument == "--output") {
      ++i;
    } else if (argument.starts_with("--normalize") &&
               arguments[0] == "rewrite") {
      // Ours is a switch.
      const std::string value =
          argument == "--normalize" && i + 1 < arguments.size()
              ? arguments[i + 1]
              : argument.substr(argument.find('=') + 1);
      if (absl::SimpleAtoi(value, &number))
        argument.replace(0, argument.find('='), "--scale-to-max");
    } else if (argument.size() > 2 && argument[0] == '-' &&
               absl::StrContains("osw", argument[1]) &&
               !absl::StrContains(argument, '=') &&
               !ResemblesOption(command, argument)) {
      argument.insert(2, "=");
    }
  }
}

absl::Status TranslateGcovTool(MergeFlags& flags) {
  MergeRequest& request = flags.request;
  const std::string& command = flags.subcommand;
  // llvm-profdata has `merge` too.
  if (!command.empty() &&
      (command != "merge" || (request.output.empty() && !request.kind))) {
    request.kind = Kind::kGcda;
    if (request.output.empty() && command != "merge-stream")
      request.output =
          command == "merge" ? "merged_profile" : "rewrite_profile";
  }
  request.target.first_stamp = command == "merge";
  std::vector<std::pair<std::string, Weight*>> weighed;
  if (command == "merge-stream") {
    if (request.inputs.empty())
      request.inputs.push_back({std::string(kStandardStream)});
    weighed.emplace_back(request.output, &request.total_weight.emplace());
  }
  if (flags.weights.empty()) return absl::OkStatus();
  for (MergeInput& input : request.inputs)
    weighed.emplace_back(input.path, &input.weight);
  if (flags.weights.size() != weighed.size()) {
    return absl::InvalidArgumentError(
        absl::StrCat("--weight has ", Plural(flags.weights.size(), "weight"),
                     " for ", Plural(weighed.size(), "input")));
  }
  for (size_t i = 0; i < weighed.size(); ++i) {
    if (std::exchange(*weighed[i].second, flags.weights[i]) != Weight())
      return absl::InvalidArgumentError(absl::StrCat(
          "--weight: ", weighed[i].first, " has a weight already"));
  }
  return absl::OkStatus();
}

}  // namespace afdo
