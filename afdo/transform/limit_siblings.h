#ifndef AFDO_TRANSFORM_LIMIT_SIBLINGS_H_
#define AFDO_TRANSFORM_LIMIT_SIBLINGS_H_

#include <cstddef>

#include "gcov_model/profile.h"

// Each keeps the hottest, and of equally hot ones the first by name and file.

namespace afdo {

// Keeps `limit` call targets at each position.
void LimitCallTargets(Profile& profile, size_t limit, int jobs);

// Keeps `limit` inlined bodies at each location.
void LimitInlinedPerLocation(Profile& profile, size_t limit, int jobs);

}  // namespace afdo

#endif  // AFDO_TRANSFORM_LIMIT_SIBLINGS_H_
