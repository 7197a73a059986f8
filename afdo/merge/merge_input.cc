#include "afdo/merge/merge_input.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/merge/ageing.h"
#include "afdo/merge/normalize.h"

namespace afdo {

absl::Status LeaveOutIfFailed(const absl::Status& outcome, FailureMode mode,
                              MergeInput& input) {
  if (outcome.ok() || mode == FailureMode::kAny) return outcome;
  input.left_out = std::string(outcome.message());
  input.failed = true;
  return absl::OkStatus();
}

absl::Status FinishWeights(const MergeOptions& options,
                           std::vector<MergeInput>& inputs) {
  const auto failed = std::ranges::find_if(inputs, &MergeInput::failed);
  if (options.failure_mode == FailureMode::kAll && failed != inputs.end() &&
      std::ranges::none_of(inputs, &MergeInput::used)) {
    return absl::InvalidArgumentError(
        absl::StrCat("no input could be read; the first: ", failed->left_out));
  }
  for (MergeInput& input : inputs) {
    if (input.weight.is_zero()) input.left_out = "its weight is 0";
  }
  // Only now, since a skipped input must not be the newest.
  AFDO_RETURN_IF_ERROR(ApplyAgeing(options.ageing, inputs));
  if (options.normalize) return NormalizeWeights(inputs);
  for (MergeInput& input : inputs) {
    AFDO_ASSIGN_OR_RETURN(input.weight, input.weight.Times(input.freshness));
  }
  return absl::OkStatus();
}

}  // namespace afdo
