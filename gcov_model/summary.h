#ifndef GCOV_MODEL_SUMMARY_H_
#define GCOV_MODEL_SUMMARY_H_

// Public: see docs/library.md.

#include <array>
#include <cstdint>
#include <vector>

#include "afdo/base/raw_vector.h"
#include "gcov_model/count.h"
#include "gcov_model/profile.h"

namespace afdo {

// The parts per million of all samples for which GCC and LLVM want an entry.
inline constexpr std::array<uint32_t, 16> kSummaryCutoffs = {
    10000,  100000, 200000, 300000, 400000, 500000, 600000, 700000,
    800000, 900000, 950000, 990000, 999000, 999900, 999990, 999999};

inline constexpr size_t kWorkingSetSize = 128;

// The hottest counts that together reach some goal.
struct HotCounts {
  Count min_count = 0;
  uint64_t num_counts = 0;

  bool operator==(const HotCounts&) const = default;
};

struct SummaryEntry {
  uint32_t cutoff = 0;
  HotCounts hot;  // Whole groups of equal counts.

  bool operator==(const SummaryEntry&) const = default;
};

// Describes the position counts at every depth, zeros included. Compilers take
// their hot and cold thresholds from it.
struct Summary {
  Count total = 0;
  Count max_count = 0;
  Count max_head_count = 0;
  uint64_t num_counts = 0;
  uint64_t num_functions = 0;
  std::vector<SummaryEntry> entries;

  bool operator==(const Summary&) const = default;
};

struct Statistics {
  Summary summary;
  // Entry i reaches (i + 1) / 128 of the total, and the last 1023 / 1024.
  std::array<HotCounts, kWorkingSetSize> working_set;
  // Whether a count of any kind is at or above the limit.
  bool saturated = false;
};

// Counts above `limit` are taken as `limit`, as a file would store them.
Statistics Summarize(const Profile& profile, Count limit = kMaxCount,
                     int jobs = 1);

// The total, the largest and the entries, for counts of which none is 0.
Summary SummarizeCounts(RawVector<Count> counts);

}  // namespace afdo

#endif  // GCOV_MODEL_SUMMARY_H_
