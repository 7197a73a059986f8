#ifndef AFDO_CLI_MERGE_MERGE_COMMAND_H_
#define AFDO_CLI_MERGE_MERGE_COMMAND_H_

#include <vector>

#include "absl/status/statusor.h"
#include "afdo/cli/common/console.h"
#include "afdo/cli/merge/merge_flags.h"

namespace afdo {

// Runs the kind of merge that the inputs call for. Returns the exit status.
absl::StatusOr<int> RunMerge(MergeFlags& flags,
                             const std::vector<GivenOption>& options,
                             Console& console);

}  // namespace afdo

#endif  // AFDO_CLI_MERGE_MERGE_COMMAND_H_
