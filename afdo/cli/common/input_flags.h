#ifndef AFDO_CLI_COMMON_INPUT_FLAGS_H_
#define AFDO_CLI_COMMON_INPUT_FLAGS_H_

#include <string>
#include <vector>

#include "afdo/cli/common/options.h"
#include "afdo/inputs/merge_input.h"
#include "afdo/transform/rename.h"

// How both afdo_merge and afdo_diff take their inputs.

namespace afdo {

Option InputListOption(std::vector<MergeInput>& inputs);
Option FailureModeOption(FailureMode& mode);
Option RenameOption(RenameRules& rules);
// Each file is added to `all`, and listed by itself in `files` if there is one.
Option RenameFileOption(
    Renames& all,
    std::vector<std::pair<std::string, Renames>>* files = nullptr);

// "Left out 3 files found in directories: hidden (2), the output (1)".
std::string DescribeIgnored(const std::vector<IgnoredFile>& files);

}  // namespace afdo

#endif  // AFDO_CLI_COMMON_INPUT_FLAGS_H_
