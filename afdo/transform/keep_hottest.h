#ifndef AFDO_TRANSFORM_KEEP_HOTTEST_H_
#define AFDO_TRANSFORM_KEEP_HOTTEST_H_

#include <cstddef>
#include <vector>

#include "gcov_model/profile.h"

// A function's heat is the sum of its positions at every depth. Of equally hot
// functions, the first by name and file is kept.

namespace afdo {

// Puts the hottest function first. Returns the heats in the new order.
std::vector<WideCount> SortByHeat(Profile& profile, int jobs);

void KeepTopFunctions(Profile& profile, size_t count, int jobs);

// Keeps the fewest functions that hold `percent` of the samples. 100 drops
// only those without any.
void KeepCoverage(Profile& profile, double percent, int jobs);

// Drops functions with less than `fraction` of the samples.
void DropBelowFraction(Profile& profile, double fraction, int jobs);

}  // namespace afdo

#endif  // AFDO_TRANSFORM_KEEP_HOTTEST_H_
