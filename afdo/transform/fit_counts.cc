#include "afdo/transform/fit_counts.h"

#include <algorithm>
#include <bit>

#include "absl/container/flat_hash_map.h"
#include "afdo/base/status_macros.h"
#include "afdo/merge/remap.h"
#include "afdo/merge/weight.h"
#include "afdo/transform/entry_count.h"

namespace afdo {
namespace {

// GCC 9 stops promoting calls between 2^45 and 2^50.
constexpr int kMostCountBits = 45;

// GCC 11 takes the count for an array's length, and reads past its end.
constexpr Count kMostCallsForGcc11 = 1000;

// Runs `change` on each function, and reports those for which it is true.
absl::Status Adjust(Profile& profile, Hazard hazard, int jobs,
                    std::vector<Adjustment>& adjustments,
                    absl::FunctionRef<absl::StatusOr<bool>(Function&)> change) {
  std::vector<uint8_t> changed(profile.functions.size());
  AFDO_RETURN_IF_ERROR(
      TryForEachFunction(profile, jobs, [&](size_t index, int) {
        AFDO_ASSIGN_OR_RETURN(changed[index], change(profile.functions[index]));
        return absl::OkStatus();
      }));
  const SymbolTable& symbols = profile.symbols;
  for (size_t i = 0; i < changed.size(); ++i) {
    const SymbolId symbol = profile.functions[i].symbol();
    if (changed[i])
      adjustments.push_back(
          {hazard, symbols.name(symbol), symbols.path(symbols.file(symbol))});
  }
  return absl::OkStatus();
}

// Returns whether any record of that kind had a discriminator.
bool ClearDiscriminators(Function& function, RecordKind kind) {
  Location cleared = 0;
  for (Record& record : function.records) {
    const Location discriminator =
        DiscriminatorOf(record.location) & -uint32_t{record.kind() == kind};
    record.location ^= discriminator;
    cleared |= discriminator;
  }
  return cleared != 0;
}

// Zeroes all but the hottest of the positions that coincide, so that joining
// them by addition leaves the maximum.
void KeepHottestOfEachLine(Function& function) {
  absl::flat_hash_map<uint64_t, Count*> hottest(function.records.size() / 2);
  for (Record& record : function.records) {
    if (!record.is_position() || record.count == 0) continue;
    const auto [found, is_new] =
        hottest.try_emplace(record.location | record.parent, &record.count);
    if (!is_new)
      *found->second = std::max(*found->second, std::exchange(record.count, 0));
  }
}

absl::StatusOr<bool> CollapseDiscriminators(Function& function) {
  // Copies of an inlined call each ran, so they add; a line's blocks do not.
  const bool calls = ClearDiscriminators(function, RecordKind::kBody);
  if (calls) AFDO_RETURN_IF_ERROR(JoinDuplicateRecords(function));
  if (!ClearDiscriminators(function, RecordKind::kPosition)) return calls;
  KeepHottestOfEachLine(function);
  AFDO_RETURN_IF_ERROR(JoinDuplicateRecords(function));
  return true;
}

// GCC 12 scales a body by its head count over its first block's count, so any
// other guess would make the whole function hotter or colder.
bool RaiseHeadCount(Function& function) {
  if (function.head_count != 0) return false;
  function.head_count = EstimateEntryCounts(function)[0];
  return function.head_count != 0;
}

bool ShrinkCallCounts(Function& function) {
  std::vector<Count> hottest(function.records.size());
  for (const Record& record : function.records) {
    if (record.is_target())
      hottest[record.parent] = std::max(hottest[record.parent], record.count);
  }
  bool changed = false;
  for (Record& record : function.records) {
    const Count most = hottest[record.parent];
    if (most <= kMostCallsForGcc11 || record.count == 0) continue;
    record.count = std::max<Count>(
        1, (WideCount{record.count} * kMostCallsForGcc11 + most / 2) / most);
    changed = true;
  }
  return changed;
}

bool ShrinkHugeCounts(Profile& profile, int jobs) {
  std::vector<Count> bits(profile.functions.size());
  ForEachFunction(profile, jobs, [&](size_t index, int) {
    Count all = profile.functions[index].head_count;
    for (const Record& record : profile.functions[index].records)
      all |= record.count;
    bits[index] = all;
  });
  const int excess =
      bits.empty() ? 0
                   : static_cast<int>(std::bit_width(std::ranges::max(bits))) -
                         kMostCountBits;
  if (excess <= 0) return false;
  // One more halving than it needs, as rounding up could reach the limit again.
  const Weight factor = {.whole = 0, .fraction = uint64_t{1} << (63 - excess)};
  ForEachFunction(profile, jobs, [&](size_t index, int) {
    Function& function = profile.functions[index];
    function.head_count = Scale(function.head_count, factor);
    for (Record& record : function.records)
      record.count = Scale(record.count, factor);
  });
  return true;
}

}  // namespace

absl::Status FitDiscriminators(Profile& profile, int gcc, int jobs,
                               std::vector<Adjustment>& adjustments) {
  if (gcc > 12) return absl::OkStatus();
  return Adjust(profile, Hazard::kDiscriminators, jobs, adjustments,
                CollapseDiscriminators);
}

absl::Status FitCounts(Profile& profile, int gcc, int jobs,
                       std::vector<Adjustment>& adjustments) {
  if (ShrinkHugeCounts(profile, jobs))
    adjustments.push_back({Hazard::kHugeCounts});
  if (gcc == 11)
    return Adjust(profile, Hazard::kLargeCallCount, jobs, adjustments,
                  ShrinkCallCounts);
  if (gcc == 12)
    return Adjust(profile, Hazard::kZeroHeadCount, jobs, adjustments,
                  RaiseHeadCount);
  return absl::OkStatus();
}

}  // namespace afdo
