#ifndef AFDO_CLI_MERGE_GCDA_COMMAND_H_
#define AFDO_CLI_MERGE_GCDA_COMMAND_H_

#include "absl/status/status.h"
#include "afdo/cli/merge/merge_flags.h"
#include "afdo/cli/merge/merge_job.h"

namespace afdo {

// Turns gcov-tool's commands, default outputs and weights into plain flags.
absl::Status TranslateGcovTool(MergeFlags& flags);

// Merges .gcda trees and streams into a tree, or .gcda files into a file.
absl::Status MergeGcda(MergeJob& job);

}  // namespace afdo

#endif  // AFDO_CLI_MERGE_GCDA_COMMAND_H_
