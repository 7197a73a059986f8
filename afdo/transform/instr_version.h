#ifndef AFDO_TRANSFORM_INSTR_VERSION_H_
#define AFDO_TRANSFORM_INSTR_VERSION_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "gcov_model/instr/profile.h"

namespace afdo::instr {

struct VersionChoice {
  int version = 0;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
};

// Chooses the indexed version for release `llvm`, or else for the compilers
// that wrote the inputs, and removes from the records what it cannot hold.
// Without a release, a running total does not fall below its `total_version`.
absl::StatusOr<VersionChoice> FitToVersion(Profile& profile,
                                           std::optional<int> llvm,
                                           std::optional<int> total_version);

}  // namespace afdo::instr

#endif  // AFDO_TRANSFORM_INSTR_VERSION_H_
