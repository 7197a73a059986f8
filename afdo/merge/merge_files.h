#ifndef AFDO_MERGE_MERGE_FILES_H_
#define AFDO_MERGE_MERGE_FILES_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afdo/formats/format.h"
#include "afdo/merge/merge_input.h"
#include "gcov_model/profile.h"

namespace afdo {

struct MergedProfile {
  Profile profile;
  // A format that holds it: the newest among the inputs of its family. Empty
  // if no input was read and no family chosen.
  std::optional<Format> format;
  bool has_llvm_inputs = false;
  // What the user should know about how unlike inputs were added.
  std::vector<std::string> warnings;
};

struct FamilyOptions {
  // The compiler that the sum is for. Inputs for the other one are converted.
  // Without it, all must be for the same.
  std::optional<Family> family;
  // LLVM text and raw binary cannot say so themselves.
  bool assume_flow_sensitive = false;
};

// The exact weighted sum of sampled profiles, in any formats. Its content does
// not depend on the inputs' order or on the number of threads, and memory
// follows its size and not theirs. Fills in what it finds about each input.
absl::StatusOr<MergedProfile> MergeFiles(std::vector<MergeInput>& inputs,
                                         const MergeOptions& options = {},
                                         const FamilyOptions& family = {});

// One file, in canonical order.
absl::StatusOr<MergedProfile> ReadProfile(const std::string& path,
                                          int jobs = 1);

}  // namespace afdo

#endif  // AFDO_MERGE_MERGE_FILES_H_
