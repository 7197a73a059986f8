#ifndef AFDO_TRANSFORM_FIT_NAMES_H_
#define AFDO_TRANSFORM_FIT_NAMES_H_

#include <vector>

#include "absl/status/status.h"
#include "afdo/formats/format.h"
#include "afdo/transform/adjustment.h"
#include "gcov_model/profile.h"

namespace afdo {

// Renames symbols so that the GCCs that read `format` give each function its
// counts, by the rules in docs/compilers.md. No count is lost, and a second
// call changes nothing. Other compilers' formats are left alone.
//
// `fold_clones` also folds those that GCC 16 would add up by itself.
absl::Status FitNames(Profile& profile, Format format, bool fold_clones,
                      int jobs, std::vector<Adjustment>& adjustments);

}  // namespace afdo

#endif  // AFDO_TRANSFORM_FIT_NAMES_H_
