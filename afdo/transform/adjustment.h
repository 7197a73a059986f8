#ifndef AFDO_TRANSFORM_ADJUSTMENT_H_
#define AFDO_TRANSFORM_ADJUSTMENT_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace afdo {

// Each is a way in which GCC misreads an exact sum: see docs/compilers.md.
enum class Hazard {
  kDottedName,
  kUnstrippedSuffix,
  kInlinedClone,
  kSharedBaseName,
  kMissingFile,
  kSameNameInFiles,
  kNoFileAmongSeveral,
  kDiscriminators,
  kZeroHeadCount,
  kLargeCallCount,
  kHugeCounts,
};

// One change that avoids a hazard. The texts live as long as the profile.
struct Adjustment {
  Hazard hazard;
  absl::string_view name;  // Empty if it is about the whole profile.
  absl::string_view file;
  absl::string_view new_name;  // Empty unless the symbol changed.
  absl::string_view new_file;
};

// What GCC would do without the adjustment.
absl::string_view Consequence(Hazard hazard);

// "f.part.0 -> f: dotted name folded".
std::string Describe(const Adjustment& adjustment);

// "2 dotted names folded, 1 head count raised from 0".
std::string CountByHazard(const std::vector<Adjustment>& adjustments);

// By hazard, then by symbol.
void SortAdjustments(std::vector<Adjustment>& adjustments);

}  // namespace afdo

#endif  // AFDO_TRANSFORM_ADJUSTMENT_H_
