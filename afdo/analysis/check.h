#ifndef AFDO_ANALYSIS_CHECK_H_
#define AFDO_ANALYSIS_CHECK_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afdo/analysis/loaded_profile.h"

namespace afdo {

// A reason why a compiler would reject or misuse a profile.
struct Problem {
  std::string id;  // Stable; docs/show.md lists them.
  std::string explanation;
  std::vector<std::string> symbols;  // Those affected, as the file has them.
  bool repairable = true;            // By a pass through afdo_merge.
};

// `loaded` must have kept its local suffixes. Without `gcc`, faults that only
// some of a format's compilers have are not looked for. The profile is spent.
absl::StatusOr<std::vector<Problem>> FindProblems(LoadedProfile& loaded,
                                                  std::optional<int> gcc,
                                                  int jobs);

}  // namespace afdo

#endif  // AFDO_ANALYSIS_CHECK_H_
