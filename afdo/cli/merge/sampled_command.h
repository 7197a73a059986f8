#ifndef AFDO_CLI_MERGE_SAMPLED_COMMAND_H_
#define AFDO_CLI_MERGE_SAMPLED_COMMAND_H_

#include "absl/status/status.h"
#include "afdo/cli/merge/merge_job.h"

namespace afdo {

// Merges, shapes and writes sampled profiles.
absl::Status MergeSampled(MergeJob& job, std::vector<MergeInput> files);

}  // namespace afdo

#endif  // AFDO_CLI_MERGE_SAMPLED_COMMAND_H_
