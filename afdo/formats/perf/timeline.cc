#include "afdo/formats/perf/timeline.h"

#include <algorithm>

namespace afdo::perf {

void Timeline::Add(const Sample& sample,
                   absl::Span<const AddressPair> branches) {
  samples_.push_back({sample, static_cast<uint32_t>(branches_.size()),
                      static_cast<uint32_t>(branches.size())});
  branches_.insert(branches_.end(), branches.begin(), branches.end());
  Note(sample.time, sizeof(Waiting) + branches.size() * sizeof(AddressPair));
}

void Timeline::Add(const Change& change) {
  changes_.push_back(change);
  Note(change.time, sizeof change);
}

void Timeline::Note(uint64_t time, size_t bytes) {
  // Some recordings mark no rounds. This is perf's buffers on 256 processors.
  constexpr size_t kLongestRound = 128 << 20;
  latest_ = std::max(latest_, time);
  bytes_in_round_ += bytes;
  if (bytes_in_round_ > kLongestRound) EndRound();
}

void Timeline::EndRound() {
  ReleaseUpTo(std::exchange(latest_of_last_round_, latest_));
  bytes_in_round_ = 0;
}

void Timeline::ReleaseUpTo(uint64_t time) {
  std::ranges::stable_sort(changes_, {}, &Change::time);
  const auto due = std::ranges::upper_bound(changes_, time, {}, &Change::time);
  auto change = changes_.begin();
  // Between two changes, the order of samples makes no difference.
  if (change != due && !std::ranges::is_sorted(samples_, {}, &Waiting::time))
    std::ranges::sort(samples_, {}, &Waiting::time);
  auto kept = samples_.begin();
  for (Waiting sample : samples_) {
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
      tally_.Apply(*change++);
    tally_.Add(sample, branches);
  }
  while (change != due) tally_.Apply(*change++);
  changes_.erase(changes_.begin(), due);
  samples_.erase(kept, samples_.end());
  branches_.swap(kept_branches_);
  kept_branches_.clear();
}

}  // namespace afdo::perf
