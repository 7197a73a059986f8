#ifndef AFDO_ANALYSIS_HEAT_H_
#define AFDO_ANALYSIS_HEAT_H_

// Public: see docs/library.md.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "afdo/analysis/loaded_profile.h"
#include "gcov_model/profile.h"
#include "gcov_model/summary.h"

namespace afdo {

// Where one symbol's samples are.
struct Heat {
  WideCount samples = 0;  // In the function, with all that is inlined into it.
  WideCount own = 0;      // In its own lines, wherever they were inlined.
  Count head_count = 0;
  Count max_count = 0;  // Of the positions that `samples` adds up.
  uint32_t inlined_copies = 0;
  bool is_function = false;  // It has a top-level body.
};

// What the reports say of one profile.
struct Overview {
  // Counts from this on make up 99% of the samples, which both GCC and Clang
  // take for hot.
  Count hot_threshold() const;

  std::vector<Heat> heat;  // For each symbol.
  WideCount samples = 0;
  WideCount calls = 0;  // The sum of the call targets' counts.
  uint64_t inlined_bodies = 0;
  uint64_t call_targets = 0;
  Statistics statistics;
};

// `symbol_count` is the size of the table that the records refer to.
Overview OverviewOf(const LoadedProfile& loaded, size_t symbol_count, int jobs);

// Takes the percentiles as Clang does for a profile of calling contexts, and
// credits each context's own lines to its function.
void AccountForContexts(Profile& profile, int jobs, Overview& overview);

// Keeps the `limit` symbols with the largest `score`, largest first, and equals
// by name and file.
template <typename Score>
void KeepLargest(std::vector<SymbolId>& ids, size_t limit,
                 const SymbolTable& symbols, Score score) {
  // Scores beside their ids, or each comparison would miss the cache.
  using Scored = std::pair<decltype(score(0)), SymbolId>;
  std::vector<Scored> scored;
  scored.reserve(ids.size());
  for (const SymbolId id : ids) scored.emplace_back(score(id), id);
  const auto before = [&](const Scored& a, const Scored& b) {
    return a.first != b.first ? a.first > b.first
                              : symbols.Less(a.second, b.second);
  };
  ids.resize(std::min(ids.size(), limit));
  const auto end = scored.begin() + ids.size();
  std::ranges::nth_element(scored, end, before);
  std::sort(scored.begin(), end, before);
  std::transform(scored.begin(), end, ids.begin(),
                 [](const Scored& one) { return one.second; });
}

struct Ranked {
  SymbolId symbol;
  WideCount samples;
  double share;
  double cumulative_share;
};

// The symbols that have any of that measure, hottest first.
std::vector<Ranked> Rank(const Overview& overview, const SymbolTable& symbols,
                         WideCount Heat::* measure, size_t limit);

// The same for some of the symbols.
std::vector<Ranked> Rank(const Overview& overview, const SymbolTable& symbols,
                         WideCount Heat::* measure, size_t limit,
                         std::vector<SymbolId> ids);

}  // namespace afdo

#endif  // AFDO_ANALYSIS_HEAT_H_
