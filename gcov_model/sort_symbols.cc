#include <algorithm>

#include "afdo/base/parallel.h"
#include "gcov_model/canonicalize.h"

namespace afdo {
namespace {

// Few enough that their names stay in a processor's cache.
constexpr size_t kSymbolsPerPart = 2048;

// Ids are handed out as inputs list their names, which is mostly in sorted
// runs, and merging those takes far fewer string comparisons than a sort.
template <typename Less>
void MergeRuns(std::vector<SymbolId>& ids, Less less) {
  std::vector<size_t> bounds = {0};
  while (bounds.back() != ids.size()) {
    bounds.push_back(
        std::is_sorted_until(ids.begin() + bounds.back(), ids.end(), less) -
        ids.begin());
  }
  const size_t runs = bounds.size() - 1;
  const auto start_of = [&](size_t run) { return bounds[std::min(run, runs)]; };
  std::vector<SymbolId> merged(ids.size());
  for (size_t width = 1; width < runs; width *= 2, ids.swap(merged)) {
    for (size_t run = 0; run < runs; run += 2 * width) {
      const auto middle = ids.begin() + start_of(run + width);
      std::merge(ids.begin() + start_of(run), middle, middle,
                 ids.begin() + start_of(run + 2 * width),
                 merged.begin() + start_of(run), less);
    }
  }
}

}  // namespace

// A sample splits the symbols into ranges, which are sorted independently.
void SortSymbols(const SymbolTable& symbols, int jobs,
                 std::vector<SymbolId>& ids) {
  const auto less = [&](SymbolId a, SymbolId b) { return symbols.Less(a, b); };
  std::vector<SymbolId> splitters;
  for (size_t i = kSymbolsPerPart; i < ids.size(); i += kSymbolsPerPart)
    splitters.push_back(ids[i]);
  std::ranges::sort(splitters, less);

  std::vector<uint32_t> part_of(ids.size());
  std::vector<std::vector<SymbolId>> parts(splitters.size() + 1);
  ParallelFor(parts.size(), jobs, [&](size_t slice, int) {
    const size_t end = std::min((slice + 1) * kSymbolsPerPart, ids.size());
    auto above = splitters.begin();
    for (size_t i = slice * kSymbolsPerPart; i < end; ++i) {
      // Neighbours mostly share a range.
      if (above != splitters.end() && !less(ids[i], *above)) {
        above = std::upper_bound(above + 1, splitters.end(), ids[i], less);
      } else if (above != splitters.begin() && less(ids[i], above[-1])) {
        above = std::upper_bound(splitters.begin(), above - 1, ids[i], less);
      }
      part_of[i] = above - splitters.begin();
    }
  });
  for (size_t i = 0; i < ids.size(); ++i) parts[part_of[i]].push_back(ids[i]);
  ParallelFor(parts.size(), jobs,
              [&](size_t part, int) { MergeRuns(parts[part], less); });
  ids.clear();
  for (const std::vector<SymbolId>& part : parts)
    ids.insert(ids.end(), part.begin(), part.end());
}

}  // namespace afdo
