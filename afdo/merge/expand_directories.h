#ifndef AFDO_MERGE_EXPAND_DIRECTORIES_H_
#define AFDO_MERGE_EXPAND_DIRECTORIES_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "afdo/merge/merge_input.h"

namespace afdo {

// Whether a name ends in .gcov, .afdo, .fda, .prof or .profdata, in any letter
// case, perhaps with .gz or .zst after it.
bool IsSampledProfileName(absl::string_view name);

// Replaces each directory by the sampled profiles under it, apart from the
// file at `output`. A directory with none is an error, and one with a .gcda
// file is a FailedPrecondition.
absl::StatusOr<std::vector<MergeInput>> ExpandDirectories(
    const std::vector<MergeInput>& arguments, const std::string& output);

}  // namespace afdo

#endif  // AFDO_MERGE_EXPAND_DIRECTORIES_H_
