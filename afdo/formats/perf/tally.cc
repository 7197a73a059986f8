#include "afdo/formats/perf/tally.h"

namespace afdo::perf {
namespace {

void AddHits(Hits from, Hits& to) {
  if (to.empty()) return std::swap(from, to);
  for (const auto& [place, more] : from.addresses)
    to.addresses[place].Add(more);
  for (const auto& [place, more] : from.ranges) to.ranges[place] += more;
  for (const auto& [place, more] : from.branches) to.branches[place] += more;
}

}  // namespace

inline Tally::Counts& Tally::CountsOf(Owner owner) {
  if (last_counts_.second == nullptr || last_counts_.first != owner)
    last_counts_ = {owner, &counts_[owner]};
  return *last_counts_.second;
}

void Tally::CountNotes() {
  for (const auto& [owner, place, period, time] : samples_) {
    Counts& counts = CountsOf(owner);
    ++counts.samples;
    if (place != kElsewhere)
      counts.hits.addresses[place].Add({1, period, time});
  }
  for (const auto& [owner, source, target, last] : branches_) {
    Hits& hits = CountsOf(owner).hits;
    ++hits.branches[{source, target}];
    if (last != kElsewhere) ++hits.ranges[{target, last}];
  }
  samples_.clear();
  branches_.clear();
}

void Tally::AddTo(std::vector<RecordedBinary>& binaries,
                  const std::vector<bool>& chosen) && {
  CountNotes();
  for (auto& [owner, counts] : counts_) {
    if (!chosen[owner.second]) continue;
    binaries[owner.first].samples += counts.samples;
    AddHits(std::move(counts.hits), binaries[owner.first].hits);
  }
}

}  // namespace afdo::perf
