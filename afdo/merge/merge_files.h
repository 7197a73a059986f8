#ifndef AFDO_MERGE_MERGE_FILES_H_
#define AFDO_MERGE_MERGE_FILES_H_

// Public: see docs/library.md.

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afdo/formats/format.h"
#include "afdo/inputs/input_set.h"
#include "afdo/merge/sampled_sum.h"
#include "gcov_model/profile.h"

namespace afdo {

struct MergedProfile {
  // The newest of the builders.
  std::optional<int> gcc() const {
    return builders.empty() ? std::nullopt : std::optional(*builders.rbegin());
  }
  Profile profile;
  // A format that holds it: the newest among the inputs for its compiler. Empty
  // if no input was read and no compiler chosen.
  std::optional<Format> format;
  std::set<int> builders;  // The releases of GCC that built recorded programs.
  bool has_llvm_inputs = false;
  // What the user should know about how unlike inputs were added.
  std::vector<std::string> warnings;
};

// The exact weighted sum of sampled profiles and recordings. Its content does
// not depend on the inputs' order or on the number of threads, and memory
// follows its size and not theirs.
absl::StatusOr<MergedProfile> MergeFiles(const std::vector<MergeInput>& inputs,
                                         const MergeOptions& options = {},
                                         const SumOptions& sum_options = {});

// The same for inputs that have been found. It fills in their reports.
absl::StatusOr<MergedProfile> MergeSources(InputSet& inputs,
                                           const MergeOptions& options,
                                           const SumOptions& sum_options);

// One file, in canonical order.
absl::StatusOr<MergedProfile> ReadProfile(const std::string& path,
                                          int jobs = 1);

}  // namespace afdo

#endif  // AFDO_MERGE_MERGE_FILES_H_
