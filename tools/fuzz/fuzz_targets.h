#ifndef TOOLS_FUZZ_FUZZ_TARGETS_H_
#define TOOLS_FUZZ_FUZZ_TARGETS_H_

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace afdo {

// Gives `bytes` to the reader that `target` names. Returns whether they were
// accepted, or an error if what was accepted does not survive being written
// and read again. The targets are the directories under corpus/.
absl::StatusOr<bool> Fuzz(absl::string_view target, absl::string_view bytes);

}  // namespace afdo

#endif  // TOOLS_FUZZ_FUZZ_TARGETS_H_
