#ifndef AFDO_TRANSFORM_REMEDIES_H_
#define AFDO_TRANSFORM_REMEDIES_H_

#include "absl/status/status.h"
#include "afdo/transform/fit.h"

namespace afdo {

// Renamings with which GCC gives each function its counts, by the rules in
// docs/compilers.md. No count is lost.

// Versions 1 and 2.
void PlanDottedNames(const Profile& profile, const FitTarget& target, int jobs,
                     FitPlan& plan);

// Version 3.
void PlanClonesAndFiles(const Profile& profile, const FitTarget& target,
                        int jobs, FitPlan& plan);

// How the hazards of counts are found and repaired. hazard.cc says for whom.

// Gives a line the count of its hottest discriminator and the call targets of
// them all, and joins inlined calls that differ only in it.
bool HasDiscriminators(const Function& function);
absl::Status CollapseDiscriminators(Function& function);

// Estimates a head count for a sampled function that has none.
bool LacksHeadCount(const Function& function);
absl::Status RaiseHeadCount(Function& function);

// Scales down each call site whose counts would crash GCC 11.
bool HasLargeCallCounts(const Function& function);
absl::Status ShrinkCallCounts(Function& function);

// Scales down a profile whose counts are too large to compute with.
void PlanScale(const Profile& profile, const FitTarget& target, int jobs,
               FitPlan& plan);

}  // namespace afdo

#endif  // AFDO_TRANSFORM_REMEDIES_H_
