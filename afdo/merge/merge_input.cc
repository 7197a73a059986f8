#include "afdo/merge/merge_input.h"

namespace afdo {

absl::Status LeaveOutIfFailed(const absl::Status& outcome, FailureMode mode,
                              MergeInput& input) {
  if (outcome.ok() || mode == FailureMode::kAny) return outcome;
  input.left_out = std::string(outcome.message());
  input.failed = true;
  return absl::OkStatus();
}

}  // namespace afdo
