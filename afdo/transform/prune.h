#ifndef AFDO_TRANSFORM_PRUNE_H_
#define AFDO_TRANSFORM_PRUNE_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "gcov_model/profile.h"

// The ways to make a profile smaller, each in a file of its own.

namespace afdo {

// A function's heat is the sum of its positions at every depth. Of equally hot
// functions, the first by name and file is kept.

// Puts the hottest function first. Returns the heats in the new order.
std::vector<WideCount> SortByHeat(Profile& profile, int jobs);

void KeepTopFunctions(Profile& profile, size_t count, int jobs);

// Keeps the fewest functions that hold `percent` of the samples. 100 drops
// only those without any.
void KeepCoverage(Profile& profile, double percent, int jobs);

// Drops functions with less than `fraction` of the samples.
void DropBelowFraction(Profile& profile, double fraction, int jobs);

// Moves each body that is inlined more than `levels` deep to the top level,
// where it joins the function of its name and checksum. No sample is lost. That
// function's head count grows by an estimate of how often the body was entered.
absl::Status LimitNesting(Profile& profile, uint32_t levels, int jobs);

// Each keeps the hottest, and of equally hot ones the first by name and file.

// Keeps `limit` call targets at each position.
void LimitCallTargets(Profile& profile, size_t limit, int jobs);

// Keeps `limit` inlined bodies at each location.
void LimitInlinedPerLocation(Profile& profile, size_t limit, int jobs);

// The size of a profile as it would be stored. It may reorder the profile.
using MeasureSize = absl::FunctionRef<absl::StatusOr<uint64_t>(Profile&)>;

// After SortByHeat(): how many of the first functions fit in `limit` bytes.
// With one more they would not, or else less than `slack` is left. Fails if not
// even the hottest fits.
absl::StatusOr<size_t> CountThatFit(const Profile& profile, uint64_t limit,
                                    uint64_t slack, MeasureSize measure);

// Removes what says whether a context was or should be inlined. Returns whether
// there was any.
bool DropAttributes(Profile& profile);

// Makes a context-sensitive profile flat, by adding up the contexts of each
// function. Leaves any other profile as it is.
absl::Status JoinContexts(Profile& profile, int jobs);

}  // namespace afdo

#endif  // AFDO_TRANSFORM_PRUNE_H_
