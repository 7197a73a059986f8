#ifndef AFDO_TRANSFORM_LIMIT_NESTING_H_
#define AFDO_TRANSFORM_LIMIT_NESTING_H_

#include <cstdint>

#include "absl/status/status.h"
#include "gcov_model/profile.h"

namespace afdo {

// Moves each body that is inlined more than `levels` deep to the top level,
// where it joins the function of its name. No sample is lost. That function's
// head count grows by an estimate of how often the body was entered.
absl::Status LimitNesting(Profile& profile, uint32_t levels, int jobs);

}  // namespace afdo

#endif  // AFDO_TRANSFORM_LIMIT_NESTING_H_
