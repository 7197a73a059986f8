#ifndef AFDO_TRANSFORM_FIT_COUNTS_H_
#define AFDO_TRANSFORM_FIT_COUNTS_H_

#include <vector>

#include "absl/status/status.h"
#include "afdo/transform/adjustment.h"
#include "gcov_model/profile.h"

// Work-arounds for particular releases of GCC, which docs/compilers.md
// explains. Each does nothing for a release that does not need it.

namespace afdo {

// Up to GCC 12: gives a line the count of its hottest discriminator and the
// call targets of them all, and joins inlined calls that differ only in it.
absl::Status FitDiscriminators(Profile& profile, int gcc, int jobs,
                               std::vector<Adjustment>& adjustments);

// GCC 12: estimates a head count for each sampled function that has none.
// GCC 11: scales down each call site whose counts would crash it.
// All: scales down a profile whose counts are too large to compute with.
absl::Status FitCounts(Profile& profile, int gcc, int jobs,
                       std::vector<Adjustment>& adjustments);

}  // namespace afdo

#endif  // AFDO_TRANSFORM_FIT_COUNTS_H_
