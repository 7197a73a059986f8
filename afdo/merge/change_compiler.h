#ifndef AFDO_MERGE_CHANGE_COMPILER_H_
#define AFDO_MERGE_CHANGE_COMPILER_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "gcov_model/profile.h"

// What must change in a function of one compiler before it is added to a sum
// for the other. Names and files are changed later, in the sum: see
// afdo/transform/convert.h.

namespace afdo {

// What such changes have met, for telling the user.
struct CompilerChanges {
  void Add(const CompilerChanges& other);

  // A sentence for each thing that a profile for `compiler` cannot hold.
  std::vector<std::string> Describe(Compiler compiler) const;

  uint64_t functions = 0;
  uint64_t timestamps = 0;
  uint64_t base_discriminators = 0;
  uint64_t flow_sensitive_discriminators = 0;
};

// Makes a function of the other compiler, with `traits`, one for `to`. Records
// may then repeat. Fails, with only the cause, if it has no meaning there.
absl::Status ChangeCompiler(Compiler to, const LlvmTraits& traits,
                            Function& function, CompilerChanges& changes);

}  // namespace afdo

#endif  // AFDO_MERGE_CHANGE_COMPILER_H_
