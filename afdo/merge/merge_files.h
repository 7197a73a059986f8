#ifndef AFDO_MERGE_MERGE_FILES_H_
#define AFDO_MERGE_MERGE_FILES_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afdo/formats/format.h"
#include "afdo/merge/merge_input.h"
#include "gcov_model/profile.h"

namespace afdo {

struct MergedProfile {
  Profile profile;
  // The newest format among the inputs, if any was read.
  std::optional<Format> format;
};

// The exact weighted sum of sampled profiles, in any formats. Its content does
// not depend on the inputs' order or on the number of threads, and memory
// follows its size and not theirs. Fills in what it finds about each input.
absl::StatusOr<MergedProfile> MergeFiles(std::vector<MergeInput>& inputs,
                                         const MergeOptions& options = {});

// One file, in canonical order.
absl::StatusOr<MergedProfile> ReadProfile(const std::string& path,
                                          int jobs = 1);

}  // namespace afdo

#endif  // AFDO_MERGE_MERGE_FILES_H_
