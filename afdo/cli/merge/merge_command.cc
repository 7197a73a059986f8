#include "afdo/cli/merge/merge_command.h"

#include <algorithm>
#include <optional>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/cli/merge/gcda_command.h"
#include "afdo/cli/merge/merge_job.h"
#include "afdo/cli/merge/sampled_command.h"
#include "afdo/merge/expand_directories.h"
#include "afdo/merge/gcda/recognize.h"

namespace afdo {
namespace {

// Whether the command line settles it. So that a mistyped path is reported as
// that, the options count only when no input exists.
bool IsMeantForGcda(const MergeFlags& flags) {
  const GcdaFlags& gcda = flags.gcda;
  if (gcda.subcommand == "merge-stream" || gcda.subcommand == "rewrite")
    return true;
  return (flags.output.empty() || !gcda.weights.empty() || gcda.scale ||
          gcda.scale_to_max) &&
         std::ranges::none_of(flags.arguments, [](const MergeInput& input) {
           return input.path == kStandardStream || IdentityOf(input.path);
         });
}

// The sampled profiles to merge, or nothing if the inputs are instrumented.
absl::StatusOr<std::optional<std::vector<MergeInput>>> FindSampledProfiles(
    const MergeFlags& flags) {
  if (IsMeantForGcda(flags) ||
      HasGcdaFile(flags.arguments, flags.merge.failure_mode)) {
    return std::nullopt;
  }
  return ExpandDirectories(flags.arguments, flags.output);
}

absl::Status CheckOptionsApply(const std::vector<GivenOption>& options,
                               bool sampled) {
  for (const GivenOption& option : options) {
    if (option.group == kGeneralGroup || option.group == kInputsGroup ||
        option.group == kWeightsGroup ||
        (option.group == kGcdaGroup) != sampled) {
      continue;
    }
    const bool weights = option.name == "weight";
    return absl::InvalidArgumentError(absl::StrCat(
        Dashed(option.name),
        sampled ? " is only for instrumented .gcda profiles, and the inputs "
                  "are not"
                : " is only for sampled profiles, and has no meaning for "
                  "instrumented .gcda profiles",
        weights ? "; use --weighted-input=WEIGHT,FILE" : ""));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<int> RunMerge(MergeFlags& flags,
                             const std::vector<GivenOption>& options,
                             Console& console) {
  constexpr absl::string_view kNoOutput =
      "no output file; use -o FILE, or see --help";
  console.set_quiet(flags.quiet);
  if (flags.output.empty() && flags.gcda.subcommand.empty())
    return absl::InvalidArgumentError(kNoOutput);
  if (flags.arguments.empty() && flags.gcda.subcommand != "merge-stream") {
    return absl::InvalidArgumentError(
        "no input files; name the profiles to merge");
  }
  AFDO_ASSIGN_OR_RETURN(std::optional<std::vector<MergeInput>> sampled,
                        FindSampledProfiles(flags));
  AFDO_RETURN_IF_ERROR(CheckOptionsApply(options, sampled.has_value()));
  if (!sampled.has_value()) AFDO_RETURN_IF_ERROR(TranslateGcovTool(flags));
  if (flags.output.empty()) return absl::InvalidArgumentError(kNoOutput);
  MergeJob job(flags, options, console);
  AFDO_RETURN_IF_ERROR(sampled.has_value()
                           ? MergeSampled(job, *std::move(sampled))
                           : MergeGcda(job));
  return 0;
}

}  // namespace afdo
