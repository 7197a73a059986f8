#ifndef AFDO_FORMATS_GCDA_RUNS_H_
#define AFDO_FORMATS_GCDA_RUNS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace afdo {

// Whether an object file or notes lie beside a .gcda file, among sorted paths.
bool IsBuildDirectory(absl::Span<const std::string> paths);

// If `directory` is not one tree but holds the trees of several runs, as
// GCOV_PREFIX or %p makes them, gives their relative paths in order. Runs are
// told by holding the same object of one build at the same place. Reads a few
// of the sorted `gcda_files`, and none if no name comes twice. Fails if there
// are runs, and also files that belong to none.
absl::StatusOr<std::vector<std::string>> FindRuns(
    const std::string& directory,
    absl::Span<const absl::string_view> gcda_files);

}  // namespace afdo

#endif  // AFDO_FORMATS_GCDA_RUNS_H_
