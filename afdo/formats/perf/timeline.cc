#include "afdo/formats/perf/timeline.h"

#include <algorithm>

namespace afdo::perf {

void Timeline::AddSamples(const Batch& batch, size_t begin, size_t end) {
  if (begin == end) return;
  const uint32_t first = batch.samples[begin].first_branch;
  const Sample& last = batch.samples[end - 1];
  const uint32_t count = last.first_branch + last.branch_count - first;
  const uint32_t shift = branches_.size() - first;
  branches_.insert(branches_.end(), batch.branches.begin() + first,
                   batch.branches.begin() + first + count);
  for (auto added =
           samples_.insert(samples_.end(), batch.samples.begin() + begin,
                           batch.samples.begin() + end);
       added != samples_.end(); ++added) {
    added->first_branch += shift;
    latest_ = std::max(latest_, added->time);
  }
  bytes_in_round_ +=
      (end - begin) * sizeof(Sample) + count * sizeof(AddressPair);
}

void Timeline::Add(const Batch& batch, Tally& tally) {
  // Some recordings mark no rounds. This is perf's buffers on 256 processors.
  constexpr size_t kLongestRound = 128 << 20;
  size_t done = 0;
  for (const Batch::Mark& mark : batch.marks) {
    AddSamples(batch, std::exchange(done, mark.samples_before),
               mark.samples_before);
    switch (mark.sort) {
      case Batch::Mark::kChange:
        changes_.push_back(mark.change);
        latest_ = std::max(latest_, mark.change.time);
        bytes_in_round_ += sizeof(Change);
        break;
      case Batch::Mark::kChangeWithoutTime:
        Flush(tally);
        processes_.Apply(mark.change);
        break;
      case Batch::Mark::kEndOfRound:
        EndRound(tally);
        break;
    }
  }
  AddSamples(batch, done, batch.samples.size());
  if (bytes_in_round_ > kLongestRound) EndRound(tally);
}

void Timeline::EndRound(Tally& tally) {
  ReleaseUpTo(std::exchange(latest_of_last_round_, latest_), tally);
  bytes_in_round_ = 0;
}

void Timeline::ReleaseUpTo(uint64_t time, Tally& tally) {
  std::ranges::stable_sort(changes_, {}, &Change::time);
  const auto due = std::ranges::upper_bound(changes_, time, {}, &Change::time);
  auto change = changes_.begin();
  // Between two changes, the order of samples makes no difference.
  if (change != due && !std::ranges::is_sorted(samples_, {}, &Sample::time))
    std::ranges::sort(samples_, {}, &Sample::time);
  auto kept = samples_.begin();
  for (Sample sample : samples_) {
    const absl::Span<const AddressPair> branches(
        branches_.data() + sample.first_branch, sample.branch_count);
    if (sample.time > time) {
      sample.first_branch = kept_branches_.size();
      kept_branches_.insert(kept_branches_.end(), branches.begin(),
                            branches.end());
      *kept++ = sample;
      continue;
    }
    while (change != due && change->time <= sample.time)
      processes_.Apply(*change++);
    processes_.Add(sample, branches, tally);
  }
  while (change != due) processes_.Apply(*change++);
  changes_.erase(changes_.begin(), due);
  samples_.erase(kept, samples_.end());
  branches_.swap(kept_branches_);
  kept_branches_.clear();
}

}  // namespace afdo::perf
