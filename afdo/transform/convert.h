#ifndef AFDO_TRANSFORM_CONVERT_H_
#define AFDO_TRANSFORM_CONVERT_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afdo/formats/format.h"
#include "gcov_model/profile.h"

namespace afdo {

// Makes a profile that was read from `from` fit the format `to`, joining what
// that cannot tell apart. Returns a sentence for each thing that it cannot
// hold.
absl::StatusOr<std::vector<std::string>> Convert(Profile& profile, Format from,
                                                 Format to, int jobs);

}  // namespace afdo

#endif  // AFDO_TRANSFORM_CONVERT_H_
