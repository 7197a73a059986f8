#include "afdo/inputs/weigh_inputs.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"

namespace afdo {

absl::Status WeighInputs(const MergeOptions& options, InputSet& set,
                         absl::FunctionRef<absl::Status()> survey) {
  std::vector<InputReport>& inputs = set.reports;
  // A skipped input must not be the newest. If none can be skipped, those that
  // are too old need not even be surveyed.
  const bool may_skip = options.failure_mode != FailureMode::kAny;
  if (may_skip) AFDO_RETURN_IF_ERROR(survey());
  AFDO_RETURN_IF_ERROR(set.CheckOneKind());  // The survey has opened the pipes.
  AFDO_RETURN_IF_ERROR(ApplyAgeing(options.ageing, set));
  if (!may_skip) AFDO_RETURN_IF_ERROR(survey());

  const auto failed = std::ranges::find_if(inputs, &InputReport::failed);
  if (options.failure_mode == FailureMode::kAll && failed != inputs.end() &&
      std::ranges::none_of(inputs, &InputReport::used)) {
    return absl::InvalidArgumentError(
        absl::StrCat("no input could be read; the first: ", failed->left_out));
  }
  for (InputReport& input : inputs) {
    if (input.weight.is_zero() && !input.failed)
      input.left_out = "its weight is 0";
  }
  if (options.normalize) return NormalizeWeights(set);
  for (InputReport& input : inputs) {
    AFDO_ASSIGN_OR_RETURN(input.weight, input.weight.Times(input.freshness));
  }
  return absl::OkStatus();
}

}  // namespace afdo
