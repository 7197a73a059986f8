#ifndef AFDO_ANALYSIS_CHECK_H_
#define AFDO_ANALYSIS_CHECK_H_

// Public: see docs/library.md.

#include <optional>
#include <string>
#include <vector>

#include "afdo/analysis/loaded_profile.h"

namespace afdo {

// A reason why a compiler would reject or misuse a profile.
struct Problem {
  std::string id;  // Stable; docs/show.md lists them.
  std::string explanation;
  std::vector<std::string> symbols;  // Those affected, as the file has them.
  bool repairable = true;            // By a pass through afdo_merge.
  bool has_advice = false;           // The explanation says what to do instead.
};

struct Verdict {
  std::string compiler;  // What it was checked for.
  std::vector<Problem> problems;
  bool repair_needs_gcc = false;  // The merge must be told the release.
  // About the releases that read the format, but that `compiler` leaves out.
  std::vector<std::string> warnings;
};

struct CheckOptions {
  // Without it, a fault that only some of a format's compilers have is no
  // problem, but the verdict is then only for the others.
  std::optional<int> gcc;
  int jobs = 1;
  std::optional<int> llvm;  // Only for an LLVM instrumentation profile.
};

// `loaded` must have kept its local suffixes.
Verdict CheckProfile(const LoadedProfile& loaded,
                     const CheckOptions& options = {});

}  // namespace afdo

#endif  // AFDO_ANALYSIS_CHECK_H_
