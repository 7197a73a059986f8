#include <algorithm>

#include "afdo/transform/fit.h"
#include "afdo/transform/remedies.h"

namespace afdo {
namespace {

using enum FitStage;
using enum Hazard;

template <Format kFirst, Format kLast = kFirst>
bool ForFormats(const FitTarget& target) {
  return target.format >= kFirst && target.format <= kLast;
}

template <int kFirst, int kLast = kFirst>
bool ForGcc(const FitTarget& target) {
  return target.gcc >= kFirst && target.gcc <= kLast;
}

constexpr HazardFacts kHazards[] = {
    {kAlias, "alias", "alias record", "dropped as a copy",
     "an alias repeats its function, and GCC may use the copy that has fewer "
     "counts",
     kAliases, ForFormats<Format::kGcov1, Format::kLlvmExtBinary>, PlanAliases},
    {kDottedName, "dotted-name", "dotted name", "folded",
     "GCC up to 15 cuts a name at its first dot, and the later of two such "
     "names replaces the earlier",
     kNames, ForFormats<Format::kGcov1, Format::kGcov2>, PlanDottedNames},
    {kGccClone, "gcc-clone", "GCC clone", "folded",
     "Clang never matches the name of one of GCC's clones, so these counts go "
     "unused",
     kNames, ForFormats<Format::kLlvmText, Format::kLlvmExtBinary>,
     PlanGccClones},
    {kUnstrippedSuffix, "unstripped-suffix", "name", "rid of a suffix",
     "GCC 16 does not strip this suffix, so these counts go unused", kNames,
     ForFormats<Format::kGcov3>, PlanClonesAndFiles},
    {kInlinedClone, "inlined-clone", "inlined clone", "folded",
     "GCC 16 matches an inlined call by its exact name, so the caller loses "
     "these counts"},
    {kSharedBaseName, "shared-base-name", "symbol",
     "moved to one file entry for the base name",
     "GCC 16 compares files by base name and uses only the last entry, so this "
     "function can lose its profile"},
    {kMissingFile, "clone-without-file", "symbol",
     "given the file of the same name",
     "GCC 16 adds a function and its clones only if their files are equal"},
    {kSameNameInFiles, "same-name", "same-named function", "kept apart",
     "GCC 16 gives the counts of all functions of this name to one of them"},
    {kNoFileAmongSeveral, "same-name-without-file", "symbol",
     "with no file given that of its best match",
     "a function of this name with no file overrides those that have one"},
    {kPackedDiscriminators, "packed-discriminators", "function",
     "given plain discriminators",
     "GCC 16 ignores a line whose discriminator has a multiplicity or a copy "
     "id",
     kLines, ForFormats<Format::kGcov3>, nullptr, HasPackedDiscriminators,
     UnpackDiscriminators},
    {kDiscriminators, "discriminators", "function",
     "reduced to one count for each line",
     "GCC up to 12 keeps only a line's last discriminator, and misses inlined "
     "calls that have one",
     kLines, ForGcc<kOldestGcc, 12>, nullptr, HasDiscriminators,
     CollapseDiscriminators},
    {kZeroHeadCount, "zero-head-count", "head count", "raised from 0",
     "GCC 12 scales a function with head count 0 to zero", kCounts, ForGcc<12>,
     nullptr, LacksHeadCount, RaiseHeadCount},
    {kLargeCallCount, "large-call-count", "function",
     "given smaller call target counts",
     "GCC 11 can crash on a large call target count", kCounts, ForGcc<11>,
     nullptr, HasLargeCallCounts, ShrinkCallCounts},
    {kHugeCounts, "huge-counts", "profile", "scaled down",
     "Clang keeps counts in 32 bits, and GCC stops promoting calls at counts "
     "of about 2^50",
     kScale, ForFormats<Format::kGcovLegacy, Format::kLlvmExtBinary>,
     PlanScale},
};

}  // namespace

absl::Span<const HazardFacts> AllHazards() { return kHazards; }

const HazardFacts& FactsOf(Hazard hazard) {
  return *std::ranges::find(kHazards, hazard, &HazardFacts::hazard);
}

}  // namespace afdo
