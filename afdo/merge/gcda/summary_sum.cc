#include "afdo/merge/gcda/summary_sum.h"

#include <algorithm>
#include <bit>
#include <ranges>

namespace afdo {
namespace {

using Histogram = std::vector<HistogramBucket>;

// Four buckets for each power of two.
uint32_t BucketOf(Count value) {
  if (value < 4) return value;
  const int shift = std::bit_width(value) - 3;
  return 4 * shift + (value >> shift);
}

// Puts counters into a histogram that is built from its hottest bucket down.
void AddColder(uint32_t counters, WideCount min, WideCount sum,
               Histogram& histogram) {
  const Count least = Saturate(min, kMaxGccCount);
  const uint32_t index = BucketOf(least);
  // Only a damaged histogram would go up again.
  if (histogram.empty() || index < histogram.back().index)
    histogram.push_back({index, 0, least, 0});
  HistogramBucket& bucket = histogram.back();
  bucket.counters = Saturate(WideCount{bucket.counters} + counters, UINT32_MAX);
  bucket.min = std::min(bucket.min, least);
  bucket.sum = Saturate(bucket.sum + sum, kMaxGccCount);
}

Histogram Scaled(const Histogram& histogram, Weight weight) {
  Histogram scaled;
  for (const HistogramBucket& bucket : std::views::reverse(histogram)) {
    if (bucket.counters == 0) continue;
    AddColder(bucket.counters, Scale(bucket.min, weight),
              Scale(bucket.sum, weight), scaled);
  }
  std::ranges::reverse(scaled);
  return scaled;
}

// Removes the hottest `counters`, and returns their share of their bucket.
HistogramBucket TakeHottest(uint32_t counters, Histogram& histogram) {
  if (histogram.empty()) return {};
  HistogramBucket& bucket = histogram.back();
  const HistogramBucket taken = {
      bucket.index, counters, bucket.min,
      Saturate(WideCount{bucket.sum} * counters / bucket.counters)};
  bucket.sum -= taken.sum;
  bucket.counters -= counters;
  if (bucket.counters == 0) histogram.pop_back();
  return taken;
}

// Takes the Nth hottest counter of each to be the same arc, as libgcov does.
Histogram MergeByRank(Histogram total, Histogram next) {
  if (total.empty()) return next;
  Histogram merged;
  while (!total.empty()) {
    const uint32_t counters = std::min(
        total.back().counters, (next.empty() ? total : next).back().counters);
    const HistogramBucket a = TakeHottest(counters, total);
    const HistogramBucket b = TakeHottest(counters, next);
    AddColder(counters, WideCount{a.min} + b.min, WideCount{a.sum} + b.sum,
              merged);
  }
  for (const HistogramBucket& surplus : next)
    AddColder(0, merged.back().min, surplus.sum, merged);
  std::ranges::reverse(merged);
  return merged;
}

// What libgcov would have, had the runs come coldest first.
Histogram MergeHistograms(std::vector<Histogram>& histograms) {
  std::ranges::sort(histograms, [](const Histogram& a, const Histogram& b) {
    return std::lexicographical_compare(a.rbegin(), a.rend(), b.rbegin(),
                                        b.rend());
  });
  Histogram total;
  for (Histogram& next : histograms)
    total = MergeByRank(std::move(total), std::move(next));
  return total;
}

}  // namespace

void SummarySum::Add(const GcdaSummary& summary, Weight weight) {
  Program& program = programs_[{summary.checksum, summary.arcs}];
  program.runs.Add(summary.runs, weight);
  program.sum_max.Add(summary.sum_max, weight);
  program.sum_all.Add(summary.sum_all, weight);
  program.run_max = std::max(program.run_max, summary.run_max);
  if (!summary.histogram.empty())
    program.histograms.push_back(Scaled(summary.histogram, weight));
}

std::vector<GcdaSummary> SummarySum::Finish() {
  std::vector<GcdaSummary> summaries;
  for (auto& [identity, program] : programs_) {
    const Count sum_max = program.sum_max.Rounded();
    summaries.push_back({.runs = program.runs.Rounded(),
                         .sum_max = sum_max,
                         .checksum = identity.first,
                         .arcs = identity.second,
                         .sum_all = program.sum_all.Rounded(),
                         .run_max = std::min(program.run_max, sum_max),
                         .histogram = MergeHistograms(program.histograms)});
  }
  return summaries;
}

}  // namespace afdo
