#ifndef AFDO_TRANSFORM_REMEDIES_H_
#define AFDO_TRANSFORM_REMEDIES_H_

#include "absl/status/status.h"
#include "afdo/transform/fit.h"

namespace afdo {

// Renamings with which GCC gives each function its counts, by the rules in
// docs/compilers.md. No count is lost.

// LLVM's formats.
void PlanGccClones(const Profile& profile, const FitTarget& target, int jobs,
                   FitPlan& plan);

// Versions 1 and 2.
void PlanDottedNames(const Profile& profile, const FitTarget& target, int jobs,
                     FitPlan& plan);

// Version 3.
void PlanClonesAndFiles(const Profile& profile, const FitTarget& target,
                        int jobs, FitPlan& plan);

// create_gcov writes a body in full under each of its names. Dropping the copy
// leaves each of the original's counts the larger of the two.
void PlanAliases(const Profile& profile, const FitTarget& target, int jobs,
                 FitPlan& plan);
void DropAliases(const std::vector<FitPlan::Alias>& aliases, Profile& profile);

// For each top-level function in `homeless`, the file of the one of its
// `candidates` whose bodies it resembles most.
std::vector<FileId> BestMatchingFiles(
    const Profile& profile, const std::vector<SymbolId>& homeless,
    const std::vector<std::vector<SymbolId>>& candidates);

// How the hazards of counts are found and repaired. hazard.cc says for whom.

// Multiplies a line's count by its discriminator's multiplicity, and adds up
// its copies.
bool HasPackedDiscriminators(const Function& function);
absl::Status UnpackDiscriminators(Function& function);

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

// Stops at the first count that is too large to compute with.
bool HasHugeCounts(const Profile& profile, Format format, int jobs);

// Scales down a profile whose counts are too large to compute with.
void PlanScale(const Profile& profile, const FitTarget& target, int jobs,
               FitPlan& plan);

}  // namespace afdo

#endif  // AFDO_TRANSFORM_REMEDIES_H_
