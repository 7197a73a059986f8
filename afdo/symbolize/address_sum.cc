#include "afdo/symbolize/address_sum.h"

#include <algorithm>

namespace afdo {
namespace {

template <typename Key, typename Value>
std::vector<std::pair<Key, Value>> Sorted(absl::flat_hash_map<Key, Value> map) {
  std::vector<std::pair<Key, Value>> entries(map.begin(), map.end());
  std::ranges::sort(entries, {}, &std::pair<Key, Value>::first);
  return entries;
}

}  // namespace

void AddressSum::Add(const Hits& hits, Weight weight) {
  // Each machine has its own clock, so times count from the first sample.
  uint64_t start = 0;
  for (const auto& [address, more] : hits.addresses)
    start = SmallestNonZero(start, more.first_time);
  addresses_.reserve(hits.addresses.size());
  for (const auto& [address, more] : hits.addresses) {
    WeightedSamples& sum = addresses_[address];
    sum.samples = SaturatingAdd(sum.samples, more.samples);
    sum.period += Weighted(more.period, weight);
    if (more.first_time != 0)
      sum.first_time =
          SmallestNonZero(sum.first_time, more.first_time - start + 1);
  }
  for (const auto& [range, count] : hits.ranges)
    ranges_[range] += Weighted(count, weight);
  for (const auto& [branch, count] : hits.branches)
    branches_[branch] += Weighted(count, weight);
}

AddressCounts AddressSum::Finish() && {
  return {Sorted(std::move(addresses_)), Sorted(std::move(ranges_)),
          Sorted(std::move(branches_))};
}

}  // namespace afdo
