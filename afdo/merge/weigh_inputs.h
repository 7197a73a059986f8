#ifndef AFDO_MERGE_WEIGH_INPUTS_H_
#define AFDO_MERGE_WEIGH_INPUTS_H_

#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "afdo/merge/merge_input.h"

namespace afdo {

// Before the first input is added: leaves out those that add nothing, and makes
// the weights effective. `survey` looks into the inputs that are still used,
// and may leave out bad ones. Fails under kAll if no good input is left.
absl::Status WeighInputs(const MergeOptions& options,
                         std::vector<MergeInput>& inputs,
                         absl::FunctionRef<absl::Status()> survey);

}  // namespace afdo

#endif  // AFDO_MERGE_WEIGH_INPUTS_H_
