#ifndef AFDO_ANALYSIS_STALENESS_H_
#define AFDO_ANALYSIS_STALENESS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afdo/analysis/heat.h"
#include "afdo/analysis/loaded_profile.h"

namespace afdo {

// How much of a profile is about functions that a program still has.
struct Staleness {
  // The margin is for rounding: 0.29 * 100 is less than 29.
  bool Matches(double least_percent) const {
    return 100 * matched_share + 1e-10 >= least_percent;
  }

  double matched_share = 0;  // Of the samples.
  uint64_t matched_functions = 0;
  uint64_t missing_functions = 0;
  std::vector<Ranked> hottest_missing;
};

// Looks up top-level functions that have samples in the symbol table of the ELF
// file at `binary`. Names match as they do in the compiler that reads the
// profile.
absl::StatusOr<Staleness> MeasureStaleness(const LoadedProfile& loaded,
                                           const Overview& overview,
                                           const std::string& binary,
                                           size_t limit);

}  // namespace afdo

#endif  // AFDO_ANALYSIS_STALENESS_H_
