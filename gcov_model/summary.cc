#include "gcov_model/summary.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <iterator>
#include <utility>

namespace afdo {
namespace {

// Answers "which hottest counts reach this sum?" exactly. Counts are spread
// over buckets by magnitude, and only buckets that a goal falls in are sorted.
class CountRanking {
 public:
  explicit CountRanking(const std::vector<RawVector<Count>>& parts) {
    for (const RawVector<Count>& part : parts) {
      for (const Count count : part) {
        Bucket& bucket = buckets_[BucketOf(count)];
        ++bucket.end;
        bucket.sum_through += count;
      }
    }
    size_t start = 0;
    for (Bucket& bucket : buckets_) {
      bucket.begin = start;
      start += std::exchange(bucket.end, start);
      bucket.sum_through = total_ += bucket.sum_through;
    }
    counts_.resize(start);
    for (const RawVector<Count>& part : parts) {
      for (const Count count : part) {
        counts_[buckets_[BucketOf(count)].end++] = count;
      }
    }
  }

  WideCount total() const { return total_; }

  // The fewest counts that reach `goal`, and with `whole_groups` their equals.
  HotCounts Reach(WideCount goal, bool whole_groups) {
    if (goal == 0) return {};
    Bucket& bucket = *std::partition_point(
        buckets_.begin(), buckets_.end(),
        [&](const Bucket& other) { return other.sum_through < goal; });
    const auto end = counts_.begin() + bucket.end;
    if (!std::exchange(bucket.sorted, true)) {
      std::sort(counts_.begin() + bucket.begin, end, std::greater());
    }
    // Goals mostly ascend, so carry on from the last one.
    if (taken_ < bucket.begin || taken_ > bucket.end) {
      taken_ = bucket.end;
      taken_sum_ = bucket.sum_through;
    }
    while (taken_sum_ < goal) taken_sum_ += counts_[taken_++];
    while (taken_sum_ - counts_[taken_ - 1] >= goal)
      taken_sum_ -= counts_[--taken_];
    const auto last = counts_.begin() + (taken_ - 1);
    const auto after = whole_groups
                           ? std::upper_bound(last, end, *last, std::greater())
                           : last + 1;
    return {*last, static_cast<uint64_t>(after - counts_.begin())};
  }

 private:
  static constexpr int kFractionBits = 4;
  struct Bucket {
    WideCount sum_through = 0;  // Of this bucket and all hotter ones.
    size_t begin = 0;
    size_t end = 0;
    bool sorted = false;
  };

  // The hottest come first. `count` is not zero.
  static size_t BucketOf(Count count) {
    const int zeros = std::countl_zero(count);
    return zeros << kFractionBits | ~(count << zeros) >> (63 - kFractionBits);
  }

  std::vector<Bucket> buckets_ = std::vector<Bucket>(64 << kFractionBits);
  RawVector<Count> counts_;
  WideCount total_ = 0;
  size_t taken_ = 0;
  WideCount taken_sum_ = 0;  // Of the first `taken_` counts.
};

struct alignas(64) Tally {
  uint64_t positions = 0;
  Count largest = 0;
  RawVector<Count> non_zero;
  std::vector<RawVector<Count>> full;  // Small pieces fit the heap's gaps.

  void Add(const Function& function, Count limit) {
    const size_t start = non_zero.size();
    non_zero.resize(start + function.records.size());
    Count* next = &non_zero[start];
    uint64_t seen = 0;
    Count most = std::max(largest, function.head_count);
    for (const Record& record : function.records) {
      seen += record.is_position();
      most = std::max(most, record.count);
      *next = std::min(record.count, limit);
      next += (record.count & -Count{record.is_position()}) != 0;
    }
    non_zero.resize(next - non_zero.data());
    positions += seen;
    largest = most;
    constexpr size_t kPieceSize = 512;
    while (non_zero.size() >= kPieceSize) {
      full.emplace_back(non_zero.end() - kPieceSize, non_zero.end());
      non_zero.resize(non_zero.size() - kPieceSize);
    }
  }
};

}  // namespace

Statistics Summarize(const Profile& profile, Count limit, int jobs) {
  std::vector<Tally> tallies(jobs);
  ForEachFunction(profile, jobs, [&](size_t index, int worker) {
    tallies[worker].Add(profile.functions[index], limit);
  });

  Statistics result;
  Summary& summary = result.summary;
  std::vector<RawVector<Count>> parts;
  for (Tally& tally : tallies) {
    summary.num_counts += tally.positions;
    result.saturated |= tally.largest >= limit;
    parts.push_back(std::move(tally.non_zero));
    std::ranges::move(tally.full, std::back_inserter(parts));
  }
  CountRanking ranking(parts);
  const WideCount total = ranking.total();

  summary.total = Saturate(total, limit);
  summary.max_count = ranking.Reach(total != 0, false).min_count;
  summary.num_functions = profile.functions.size();
  for (const Function& function : profile.functions) {
    summary.max_head_count =
        std::max(summary.max_head_count, std::min(function.head_count, limit));
  }
  for (const uint32_t cutoff : kSummaryCutoffs) {
    summary.entries.push_back(
        {cutoff, ranking.Reach(total * cutoff / 1'000'000, true)});
  }
  for (size_t i = 0; i < kWorkingSetSize; ++i) {
    const WideCount goal = i + 1 < kWorkingSetSize
                               ? (i + 1) * (total / kWorkingSetSize)
                               : total - total / 1024;
    result.working_set[i] = ranking.Reach(goal, false);
  }
  return result;
}

}  // namespace afdo
