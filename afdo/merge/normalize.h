#ifndef AFDO_MERGE_NORMALIZE_H_
#define AFDO_MERGE_NORMALIZE_H_

#include <vector>

#include "absl/status/status.h"
#include "afdo/merge/merge_input.h"

namespace afdo {

// Turns weights that mean shares of the result into factors, from the inputs'
// samples. A directory gets its share as a whole, and ageing divides that
// among its files; a file named by itself has its share reduced by its age.
// Everything is scaled up to the best-sampled argument, unless the total would
// then pass 2^62. An argument with no samples keeps a factor of 1.
absl::Status NormalizeWeights(std::vector<MergeInput>& inputs);

}  // namespace afdo

#endif  // AFDO_MERGE_NORMALIZE_H_
