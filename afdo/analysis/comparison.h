#ifndef AFDO_ANALYSIS_COMPARISON_H_
#define AFDO_ANALYSIS_COMPARISON_H_

#include <array>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afdo/analysis/heat.h"
#include "afdo/analysis/loaded_profile.h"
#include "afdo/analysis/overlap.h"

namespace afdo {

// One of the two profiles.
struct Side {
  double ShareOf(SymbolId id) const {
    return Share(overview.heat[id].samples, overview.samples);
  }

  LoadedProfile loaded;
  Overview overview;
  // As the overview's, but from the exact 99%, so that it scales with counts.
  Count hot_threshold = 0;
};

struct MainTarget {
  SymbolId symbol = 0;
  Count calls = 0;
  double share = 0;  // Of the site's calls.
};

// A call site whose most called target is another one now.
struct CallSiteChange {
  const Function* function;  // In the second profile.
  uint32_t position;
  MainTarget before;
  MainTarget after;
};

// The first few of something, and how many there are.
template <typename Item>
struct Top {
  size_t count = 0;
  std::vector<Item> items;
};

// Two profiles, compared by shares and never by counts.
struct Comparison {
  // The records of both sides refer to these.
  const SymbolTable& symbols() const { return before.loaded.profile.symbols; }
  double ChangeOf(SymbolId id) const {
    return after.ShareOf(id) - before.ShareOf(id);
  }

  Side before;
  Side after;
  Overlap overlap;
  // Top-level functions, with the largest change of share first. Those that
  // are added or gone are not among the gained and lost.
  Top<SymbolId> gained, lost, added, gone, became_hot, no_longer_hot;
  size_t moved =
      0;  // The added functions that have the name of one that is gone.
  Top<CallSiteChange> call_sites;  // The most called first.
};

struct CompareOptions {
  size_t limit = SIZE_MAX;  // Of each list.
  // Match by name alone. That is always so if some input has no files.
  bool ignore_files = false;
  int jobs = 1;
};

// Fails if the two count different things, such as arcs and samples.
absl::Status CheckComparable(const LoadedProfile& a, const LoadedProfile& b);

absl::StatusOr<Comparison> Compare(LoadedProfile before, LoadedProfile after,
                                   const CompareOptions& options);

}  // namespace afdo

#endif  // AFDO_ANALYSIS_COMPARISON_H_
