#ifndef AFDO_ANALYSIS_COMPARISON_H_
#define AFDO_ANALYSIS_COMPARISON_H_

// Public: see docs/library.md.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "afdo/analysis/heat.h"
#include "afdo/analysis/loaded_profile.h"
#include "afdo/analysis/renamed_functions.h"
#include "afdo/transform/rename.h"
#include "gcov_model/profile.h"

namespace afdo {

// The sum of the smaller share: 1 if identical, and 0 if nothing is shared.
struct Overlap {
  double by_function = 0;
  double by_position = 0;
  // Over each target of each call. Empty if neither side has any calls.
  std::optional<double> by_call;
};

// Adds up the smaller shares of pairs of counts. The sums are integers, so the
// result does not depend on the order.
class SmallerShares {
 public:
  SmallerShares(WideCount total_a, WideCount total_b)
      : total_a_(total_a),
        total_b_(total_b),
        scale_a_(static_cast<double>(total_b)),
        scale_b_(static_cast<double>(total_a)) {}

  template <typename Integer>
  void Add(Integer a, Integer b) {
    if (static_cast<double>(a) * scale_a_ <=
        static_cast<double>(b) * scale_b_) {
      from_a_ += a;
    } else {
      from_b_ += b;
    }
  }
  void Join(const SmallerShares& other) {
    from_a_ += other.from_a_;
    from_b_ += other.from_b_;
  }
  double Sum() const;
  // Nothing if both totals are 0.
  std::optional<double> SumIfAny() const {
    return total_a_ == 0 && total_b_ == 0 ? std::nullopt : std::optional(Sum());
  }

 private:
  WideCount total_a_, total_b_;
  double scale_a_, scale_b_;
  WideCount from_a_ = 0;
  WideCount from_b_ = 0;
};

// Finds the records of one function in another copy of it, with the same
// symbol table. Records with no count at or below them are left out.
class RecordIndex {
 public:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  RecordIndex() = default;
  explicit RecordIndex(const Function& function);

  // For each record of `other`, the index of the same one here. The time
  // depends on the size of `other` alone.
  std::vector<uint32_t> Match(const Function& other) const;

 private:
  // By location, and by parent and label.
  absl::flat_hash_map<std::pair<Location, uint64_t>, uint32_t> indices_;
};

// For each symbol, its top-level function's index, or RecordIndex::kAbsent.
std::vector<uint32_t> FunctionsBySymbol(const Profile& profile);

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

  // The share that the renamed functions have, on the side where it is larger.
  double RenamedShare() const;

  Side before;
  Side after;
  Overlap overlap;
  // Top-level functions, with the largest change of share first. Those that
  // are added or gone are not among the gained and lost.
  Top<SymbolId> gained, lost, added, gone, became_hot, no_longer_hot;
  size_t moved =
      0;  // The added functions that have the name of one that is gone.
  Top<CallSiteChange> call_sites;  // The most called first.
  Renaming renamed;                // All of them, the hottest first.
};

struct CompareOptions {
  size_t limit = SIZE_MAX;  // Of each list.
  // Match by name alone. That is always so if some input has no files.
  bool ignore_files = false;
  int jobs = 1;
  std::string notes;  // See LoadOptions.
  RecordingOptions recordings;
  // Leaves the renamed functions out of the other lists.
  bool renamed_apart = false;
  // How inputs are read. Compare() takes its two as they are.
  FailureMode failure_mode = FailureMode::kAny;
  Renames renames;
  RenameRules rename_rules;
};

// Such as "sampled by line". Only profiles that count the same can be compared.
std::string WhatItCounts(const LoadedProfile& loaded);
absl::Status CheckComparable(absl::string_view path, absl::string_view counts,
                             absl::string_view other_path,
                             absl::string_view other_counts);

absl::StatusOr<Comparison> Compare(LoadedProfile before, LoadedProfile after,
                                   const CompareOptions& options);

}  // namespace afdo

#endif  // AFDO_ANALYSIS_COMPARISON_H_
