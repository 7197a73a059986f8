#ifndef AFDO_TRANSFORM_LLVM_CONTEXTS_H_
#define AFDO_TRANSFORM_LLVM_CONTEXTS_H_

#include "absl/status/status.h"
#include "gcov_model/profile.h"

namespace afdo {

// Removes what says whether a context was or should be inlined. Returns whether
// there was any.
bool DropAttributes(Profile& profile);

// Makes a context-sensitive profile flat, by adding up the contexts of each
// function. Leaves any other profile as it is.
absl::Status JoinContexts(Profile& profile, int jobs);

}  // namespace afdo

#endif  // AFDO_TRANSFORM_LLVM_CONTEXTS_H_
