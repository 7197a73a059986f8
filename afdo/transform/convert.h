#ifndef AFDO_TRANSFORM_CONVERT_H_
#define AFDO_TRANSFORM_CONVERT_H_

// Public: see docs/library.md.

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afdo/formats/format.h"
#include "afdo/merge/merge_files.h"

namespace afdo {

// Makes a sum one for the format `to` and its compiler,
// joining what it cannot tell apart. Returns a sentence for each thing that it
// cannot hold, or fails if the result would be of no use.
absl::StatusOr<std::vector<std::string>> Convert(MergedProfile& merged,
                                                 Format to, int jobs);

}  // namespace afdo

#endif  // AFDO_TRANSFORM_CONVERT_H_
