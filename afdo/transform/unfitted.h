#ifndef AFDO_TRANSFORM_UNFITTED_H_
#define AFDO_TRANSFORM_UNFITTED_H_

#include <optional>
#include <string>
#include <vector>

#include "afdo/transform/fit.h"

// What fitting cannot put right without knowing more than the profile says.

namespace afdo {

// A hazard of some releases, whose remedy would harm the others or the sum.
struct ReleaseHazard {
  const char* consequence() const { return FactsOf(hazard).consequence; }

  Hazard hazard;
  int first_gcc;
  int last_gcc;
};

// Those that the profile has for any GCC that reads `format`. Each search stops
// at its first finding.
std::vector<ReleaseHazard> FindReleaseHazards(const Profile& profile,
                                              Format format, int jobs);

// A warning if the plan makes one function of two from different files.
std::optional<std::string> DescribeJoinedFunctions(const Profile& profile,
                                                   const FitPlan& plan);

}  // namespace afdo

#endif  // AFDO_TRANSFORM_UNFITTED_H_
