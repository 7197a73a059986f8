#include <algorithm>
#include <bit>
#include <cstdint>

#include "absl/container/flat_hash_map.h"
#include "afdo/base/status_macros.h"
#include "afdo/merge/remap.h"
#include "afdo/transform/remedies.h"
#include "gcov_model/discriminator.h"
#include "gcov_model/function.h"
#include "gcov_model/weight.h"

namespace afdo {
namespace {

// GCC 9 stops promoting calls between 2^45 and 2^50.
constexpr int kMostGccBits = 45;
constexpr int kMostClangBits = 32;

// Of today's compilers, only Clang reads the legacy version.
int MostBitsFor(Format format) {
  return IsGcov(format) && format != Format::kGcovLegacy ? kMostGccBits
                                                         : kMostClangBits;
}

constexpr Location kPackedBits = ~kBaseDiscriminatorMask;

// Has the highest bit of all that a compiler takes for a count: Clang adds up a
// call's targets, and adds 1 to a weight. Stored totals are 64 bits wide.
// Only a bit above `most_bits` is sure to be found.
Count HighestBits(const Function& function, int most_bits) {
  Count bits = SaturatingAdd(function.head_count, 1);
  WideCount all = 1;
  for (const Record& record : function.records) all += record.count;
  if (all >> most_bits == 0) return bits;
  std::vector<Count> sites(function.records.size());
  for (const Record& record : function.records) {
    if (record.is_position()) bits |= SaturatingAdd(record.count, 1);
    if (record.is_target())
      bits |= sites[record.parent] =
          SaturatingAdd(sites[record.parent], record.count);
  }
  return bits;
}

// GCC 11 takes the count for an array's length, and reads past its end.
constexpr Count kMostCallsForGcc11 = 1000;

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

}  // namespace

bool HasPackedDiscriminators(const Function& function) {
  Location bits = 0;
  for (const Record& record : function.records) bits |= record.location;
  return (bits & kPackedBits) != 0;
}

absl::Status UnpackDiscriminators(Function& function) {
  for (Record& record : function.records) {
    const Count multiplicity =
        UnpackForGcc16(DiscriminatorOf(record.location)).multiplicity;
    if (record.is_position())
      record.count = SaturatingMultiply(record.count, multiplicity);
    record.location &= ~kPackedBits;
  }
  return JoinDuplicateRecords(function);
}

bool HasDiscriminators(const Function& function) {
  return std::ranges::any_of(function.records, DiscriminatorOf,
                             &Record::location);
}

absl::Status CollapseDiscriminators(Function& function) {
  // Copies of an inlined call each ran, so they add; a line's blocks do not.
  if (ClearDiscriminators(function, RecordKind::kBody))
    AFDO_RETURN_IF_ERROR(JoinDuplicateRecords(function));
  if (!ClearDiscriminators(function, RecordKind::kPosition))
    return absl::OkStatus();
  KeepHottestOfEachLine(function);
  return JoinDuplicateRecords(function);
}

bool LacksHeadCount(const Function& function) {
  return function.head_count == 0 && SampleCount(function) != 0;
}

// GCC 12 scales a body by its head count over its first block's count, so any
// other guess would make the whole function hotter or colder.
absl::Status RaiseHeadCount(Function& function) {
  function.head_count = EstimateEntryCounts(function)[0];
  return absl::OkStatus();
}

bool HasLargeCallCounts(const Function& function) {
  return std::ranges::any_of(function.records, [](const Record& record) {
    return record.is_target() && record.count > kMostCallsForGcc11;
  });
}

absl::Status ShrinkCallCounts(Function& function) {
  std::vector<Count> hottest(function.records.size());
  for (const Record& record : function.records) {
    if (record.is_target())
      hottest[record.parent] = std::max(hottest[record.parent], record.count);
  }
  for (Record& record : function.records) {
    const Count most = hottest[record.parent];
    if (most <= kMostCallsForGcc11 || record.count == 0) continue;
    record.count = std::max<Count>(
        1, (WideCount{record.count} * kMostCallsForGcc11 + most / 2) / most);
  }
  return absl::OkStatus();
}

bool HasHugeCounts(const Profile& profile, Format format, int jobs) {
  const int most = MostBitsFor(format);
  return AnyFunction(profile, jobs, [&](const Function& function) {
    return HighestBits(function, most) >> most != 0;
  });
}

void PlanScale(const Profile& profile, const FitTarget& target, int jobs,
               FitPlan& plan) {
  const int most = MostBitsFor(target.format);
  std::vector<Count> bits(profile.functions.size());
  ForEachFunction(profile, jobs, [&](size_t index, int) {
    bits[index] = HighestBits(profile.functions[index], most);
  });
  const int excess =
      bits.empty()
          ? 0
          : static_cast<int>(std::bit_width(std::ranges::max(bits))) - most;
  // One more halving than it needs, as rounding up could reach the limit again.
  if (excess > 0)
    plan.scale = {.whole = 0, .fraction = uint64_t{1} << (63 - excess)};
}

}  // namespace afdo
