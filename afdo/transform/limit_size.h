#ifndef AFDO_TRANSFORM_LIMIT_SIZE_H_
#define AFDO_TRANSFORM_LIMIT_SIZE_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "gcov_model/profile.h"

namespace afdo {

// The size of a profile as it would be stored. It may reorder the profile.
using MeasureSize = absl::FunctionRef<absl::StatusOr<uint64_t>(Profile&)>;

// Keeps as many of the hottest functions as fit in `limit` bytes: with one more
// they would not. Fails if not even the hottest fits.
absl::Status LimitSize(Profile& profile, uint64_t limit, MeasureSize measure,
                       int jobs);

}  // namespace afdo

#endif  // AFDO_TRANSFORM_LIMIT_SIZE_H_
