#ifndef AFDO_INPUTS_WEIGH_INPUTS_H_
#define AFDO_INPUTS_WEIGH_INPUTS_H_

#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "afdo/inputs/input_set.h"
#include "afdo/inputs/merge_input.h"

namespace afdo {

// Before the first input is added: leaves out those that add nothing, and makes
// the weights effective. `survey` looks into the inputs that are still used,
// and may leave out bad ones. Fails under kAll if no good input is left.
absl::Status WeighInputs(const MergeOptions& options, InputSet& set,
                         absl::FunctionRef<absl::Status()> survey);

// Sets each input's freshness, and leaves out those that are too old or too
// new. A date in the future is an error.
absl::Status ApplyAgeing(const AgeingOptions& options, InputSet& inputs);

// Turns weights that mean shares of the result into factors, from the inputs'
// samples. A directory gets its share as a whole, and ageing divides that
// among its files; a file named by itself has its share reduced by its age.
// Everything is scaled up to the best-sampled argument, unless the sum would
// then pass 2^62, or that is the running total. Fails if a share cannot be met.
absl::Status NormalizeWeights(InputSet& set);

}  // namespace afdo

#endif  // AFDO_INPUTS_WEIGH_INPUTS_H_
