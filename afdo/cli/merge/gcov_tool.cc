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

void RespellVerbose(int argc, char** argv) {
  static char verbose[] = "--verbose";
  if (argc < 2 || !IsSubcommand(argv[1])) return;
  for (int i = 2; i < argc && absl::string_view(argv[i]) != "--"; ++i) {
    if (absl::string_view(argv[i]) == "-v") argv[i] = verbose;
  }
}

absl::Status TranslateGcovTool(MergeFlags& flags) {
  MergeRequest& request = flags.request;
  const std::string& command = flags.subcommand;
  // llvm-profdata has `merge` too, but we give it no default output.
  if (!command.empty() &&
      (command != "merge" || (request.output.empty() && !request.kind))) {
    request.kind = Kind::kGcda;
    if (request.output.empty() && command != "merge-stream")
      request.output =
          command == "merge" ? "merged_profile" : "rewrite_profile";
  }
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
