#ifndef AFDO_INPUTS_WEIGH_INPUTS_H_
#define AFDO_INPUTS_WEIGH_INPUTS_H_

#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/time/civil_time.h"
#include "afdo/inputs/input_set.h"
#include "afdo/inputs/merge_input.h"

namespace afdo {

// Before the first input is added: leaves out those that add nothing, and makes
// the weights effective. `survey` looks into the inputs that are still used,
// and may leave out bad ones. Fails under kAll if no good input is left.
absl::Status WeighInputs(const MergeOptions& options, InputSet& set,
                         absl::FunctionRef<absl::Status()> survey);

// The last real date from 1990 to 2199, as YYYY-MM-DD or YYYYMMDD, that is not
// part of a longer number. A time, HHMM or HHMMSS, may follow directly.
std::optional<absl::CivilDay> DateInPath(absl::string_view path);

// Sets each input's freshness, and leaves out those that are too old.
absl::Status ApplyAgeing(const AgeingOptions& options, InputSet& inputs);

// Turns weights that mean shares of the result into factors, from the inputs'
// samples. A directory gets its share as a whole, and ageing divides that
// among its files; a file named by itself has its share reduced by its age.
// Everything is scaled up to the best-sampled argument, unless the total would
// then pass 2^62. An argument with no samples keeps a factor of 1.
absl::Status NormalizeWeights(std::vector<InputReport>& inputs);

}  // namespace afdo

#endif  // AFDO_INPUTS_WEIGH_INPUTS_H_
