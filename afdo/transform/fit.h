#ifndef AFDO_TRANSFORM_FIT_H_
#define AFDO_TRANSFORM_FIT_H_

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "afdo/formats/format.h"
#include "gcov_model/weight.h"

namespace afdo {

// Each is a way in which a compiler misreads an exact sum: see
// docs/compilers.md.
enum class Hazard {
  kAlias,
  kDottedName,
  kGccClone,
  kUnstrippedSuffix,
  kInlinedClone,
  kSharedBaseName,
  kMissingFile,
  kSameNameInFiles,
  kNoFileAmongSeveral,
  kPackedDiscriminators,
  kDiscriminators,
  kZeroHeadCount,
  kLargeCallCount,
  kHugeCounts,
};

// The compilers that a profile is fitted to.
struct FitTarget {
  Format format;
  std::optional<int> gcc;    // The release, if known.
  bool fold_clones = false;  // Also those that GCC 16 would add up by itself.
};

// A stage is planned on what the one before left, and pruning may come between.
enum class FitStage { kAliases, kNames, kLines, kScale, kCounts };

// The changes that would avoid one stage's hazards.
struct FitPlan {
  // The uses of a symbol that a renaming applies to.
  enum Uses { kAllButInlined, kInlined, kTopLevelBody };
  struct Renaming {
    SymbolId symbol;
    Name to;
    Uses uses;
    std::optional<Hazard> hazard;  // Empty if another renaming reports it.
  };
  struct Repair {
    Hazard hazard;
    SymbolId function;
  };
  struct Alias {
    SymbolId copy;
    SymbolId original;
  };

  std::vector<Alias> aliases;
  std::vector<Renaming> renamings;
  std::deque<std::string> spellings;  // What their names point into.
  std::vector<Repair> repairs;
  std::optional<Weight> scale;
};

struct HazardFacts {
  Hazard hazard;
  const char* id;  // Stable; docs/show.md lists them.
  const char* subject;
  const char* remedy;
  const char* consequence;  // Without the remedy.
  // The rest is absent if the row before finds this hazard too.
  FitStage stage;
  bool (*applies)(const FitTarget&);
  // It is found in the whole profile, or in one function at a time.
  void (*plan)(const Profile&, const FitTarget&, int jobs, FitPlan&);
  bool (*afflicts)(const Function&);
  absl::Status (*repair)(Function&);
};

absl::Span<const HazardFacts> AllHazards();
const HazardFacts& FactsOf(Hazard hazard);

// One change that avoids a hazard. The texts live as long as the profile.
struct Adjustment {
  Hazard hazard;
  absl::string_view name;  // Empty if it is about the whole profile.
  absl::string_view file;
  absl::string_view new_name;  // Empty unless the symbol changed.
  absl::string_view new_file;
};

// Finds one stage's hazards, and changes nothing.
FitPlan PlanFit(const Profile& profile, const FitTarget& target, FitStage stage,
                int jobs);

// `profile` must be as it was when planned for. Planning again then finds
// nothing.
absl::Status ApplyFit(FitPlan& plan, Profile& profile, int jobs);

// Appends what a plan changes. Until it is applied, the new names are its own.
void ListAdjustments(const FitPlan& plan, const SymbolTable& symbols,
                     std::vector<Adjustment>& adjustments);

}  // namespace afdo

#endif  // AFDO_TRANSFORM_FIT_H_
