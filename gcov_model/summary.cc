#include "gcov_model/summary.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

namespace afdo {
namespace {

// Counts are grouped by magnitude, the hottest first, so that only the groups
// that a goal falls in have to be sorted.
constexpr int kFractionBits = 4;
constexpr size_t kGroups = 64 << kFractionBits;

// `count` is not zero.
size_t GroupOf(Count count) {
  const int zeros = std::countl_zero(count);
  return zeros << kFractionBits | ~(count << zeros) >> (63 - kFractionBits);
}

// What one thread has seen.
struct alignas(64) Tally {
  void Add(const FunctionPart& part, Count limit) {
    largest = std::max(largest, part.function.head_count);
    for (auto records = part.records(); !records.empty();) {
      if (pieces.empty() || kPieceSize - pieces.back().size() < kPieceSize / 8)
        pieces.emplace_back().reserve(kPieceSize);
      const auto some = records.subspan(0, kPieceSize - pieces.back().size());
      Add(some, limit, pieces.back());
      records.remove_prefix(some.size());
    }
  }

  void Add(absl::Span<const Record> records, Count limit,
           RawVector<Count>& piece) {
    const size_t start = piece.size();
    piece.resize(start + records.size());
    Count* next = &piece[start];
    uint64_t seen = 0;
    Count most = largest;
    for (const Record& record : records) {
      seen += record.is_position();
      most = std::max(most, record.count);
      *next = std::min(record.count, limit);
      next += (record.count & -Count{record.is_position()}) != 0;
    }
    piece.resize(next - piece.data());
    positions += seen;
    largest = most;
    AddToGroups(absl::MakeSpan(piece).subspan(start));
  }

  void AddToGroups(absl::Span<const Count> counts) {
    for (const Count count : counts) {
      Group& group = groups[GroupOf(count)];
      ++group.size;
      group.sum += count;
    }
  }

  // Small pieces fit the heap's gaps.
  static constexpr size_t kPieceSize = 512;
  struct Group {
    WideCount sum = 0;
    size_t size = 0;
    Count* next = nullptr;  // Where its counts go, if a goal falls in it.
  };

  uint64_t positions = 0;
  Count largest = 0;
  std::vector<RawVector<Count>> pieces;  // The positions' counts, but zeros.
  std::vector<Group> groups = std::vector<Group>(kGroups);
};

// Asks for the fewest hottest counts that reach `sum`.
struct Goal {
  WideCount sum;
  bool with_equals;  // And for those that equal the last.
  HotCounts* answer;
};

// A group that goals fall in.
struct Crossing {
  WideCount sum_before;  // Of all hotter groups.
  uint64_t size_before;
  absl::Span<const Goal> goals;
  RawVector<Count> counts;

  void Answer() {
    std::sort(counts.begin(), counts.end(), std::greater());
    WideCount sum = sum_before;
    auto taken = counts.begin();
    for (const Goal& goal : goals) {
      while (sum < goal.sum) sum += *taken++;
      const auto end =
          goal.with_equals
              ? std::upper_bound(taken, counts.end(), taken[-1], std::greater())
              : taken;
      *goal.answer = {taken[-1], size_before + (end - counts.begin())};
    }
  }
};

void Reach(std::vector<Goal> goals, std::vector<Tally>& tallies) {
  const int jobs = tallies.size();
  std::erase_if(goals, [](const Goal& goal) { return goal.sum == 0; });
  std::ranges::sort(goals, {}, &Goal::sum);
  std::vector<Crossing> crossings;
  WideCount sum = 0;
  uint64_t size = 0;
  for (size_t group = 0, goal = 0; goal < goals.size(); ++group) {
    Crossing crossing = {sum, size};
    for (const Tally& tally : tallies) {
      sum += tally.groups[group].sum;
      size += tally.groups[group].size;
    }
    const size_t first = goal;
    while (goal < goals.size() && goals[goal].sum <= sum) ++goal;
    if (goal == first) continue;
    crossing.goals = absl::MakeSpan(goals).subspan(first, goal - first);
    crossing.counts.resize(size - crossing.size_before);
    Count* next = crossings.emplace_back(std::move(crossing)).counts.data();
    for (Tally& tally : tallies) {
      tally.groups[group].next = next;
      next += tally.groups[group].size;
    }
  }
  ParallelFor(tallies.size(), jobs, [&](size_t index, int) {
    Tally& tally = tallies[index];
    for (const RawVector<Count>& piece : tally.pieces) {
      for (const Count count : piece) {
        if (Count*& next = tally.groups[GroupOf(count)].next) *next++ = count;
      }
    }
  });
  ParallelFor(crossings.size(), jobs,
              [&](size_t index, int) { crossings[index].Answer(); });
}

WideCount TotalOf(const std::vector<Tally>& tallies) {
  WideCount total = 0;
  for (const Tally& tally : tallies) {
    for (const Tally::Group& group : tally.groups) total += group.sum;
  }
  return total;
}

// Finds the summary's entries and largest count, along with `goals`.
void ReachCutoffs(WideCount total, std::vector<Goal> goals,
                  std::vector<Tally>& tallies, Summary& summary) {
  HotCounts hottest;
  goals.push_back({total != 0, false, &hottest});
  for (const uint32_t cutoff : kSummaryCutoffs)
    summary.entries.push_back({cutoff});
  for (SummaryEntry& entry : summary.entries)
    goals.push_back({total * entry.cutoff / 1'000'000, true, &entry.hot});
  Reach(std::move(goals), tallies);
  summary.max_count = hottest.min_count;
}

}  // namespace

Statistics Summarize(const Profile& profile, Count limit, int jobs) {
  jobs = std::clamp<size_t>(SplitIntoParts(profile).size(), 1, jobs);
  std::vector<Tally> tallies(jobs);
  ForEachPart(profile, jobs, [&](const FunctionPart& part, int worker) {
    tallies[worker].Add(part, limit);
  });

  Statistics result;
  Summary& summary = result.summary;
  const WideCount total = TotalOf(tallies);
  for (const Tally& tally : tallies) {
    summary.num_counts += tally.positions;
    result.saturated |= tally.largest >= limit;
  }
  summary.total = Saturate(total, limit);
  summary.num_functions = profile.functions.size();
  for (const Function& function : profile.functions) {
    summary.max_head_count =
        std::max(summary.max_head_count, std::min(function.head_count, limit));
  }

  std::vector<Goal> goals;
  for (size_t i = 0; i < kWorkingSetSize; ++i) {
    const WideCount sum = i + 1 < kWorkingSetSize
                              ? (i + 1) * (total / kWorkingSetSize)
                              : total - total / 1024;
    goals.push_back({sum, false, &result.working_set[i]});
  }
  ReachCutoffs(total, std::move(goals), tallies, summary);
  return result;
}

Summary SummarizeCounts(RawVector<Count> counts) {
  std::vector<Tally> tallies(1);
  tallies[0].AddToGroups(counts);
  tallies[0].pieces.push_back(std::move(counts));
  const WideCount total = TotalOf(tallies);
  Summary summary = {.total = Saturate(total)};
  ReachCutoffs(total, {}, tallies, summary);
  return summary;
}

}  // namespace afdo
