#ifndef AFDO_MERGE_EXPAND_DIRECTORIES_H_
#define AFDO_MERGE_EXPAND_DIRECTORIES_H_

#include <optional>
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
// file at `output`. A directory with none is an error. Gives nothing if
// a directory has a .gcda file, since the inputs are then instrumented.
absl::StatusOr<std::optional<std::vector<MergeInput>>> ExpandDirectories(
    const std::vector<MergeInput>& arguments, const std::string& output);

}  // namespace afdo

#endif  // AFDO_MERGE_EXPAND_DIRECTORIES_H_
