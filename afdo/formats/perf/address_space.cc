#include "afdo/formats/perf/address_space.h"

namespace afdo::perf {

void AddressSpace::Map(const Mapping& mapping) {
  if (mapping.start >= mapping.end) return;
  last_ = {};
  if (by_end_.use_count() != 1)
    by_end_ = std::make_shared<Mappings>(empty() ? Mappings() : *by_end_);
  Mappings& all = *by_end_;
  for (auto next = all.upper_bound(mapping.start);
       next != all.end() && next->second.start < mapping.end;
       next = all.upper_bound(mapping.start)) {
    const Mapping old = next->second;
    all.erase(next);
    if (old.start < mapping.start)
      all[mapping.start] = {old.start, mapping.start, old.bias, old.binary,
                            old.has_file};
    if (old.end > mapping.end)
      all[old.end] = {mapping.end, old.end, old.bias, old.binary, old.has_file};
  }
  all[mapping.end] = mapping;
}

const Mapping* AddressSpace::Search(uint64_t address) {
  if (empty()) return nullptr;
  const auto found = by_end_->upper_bound(address);
  if (found == by_end_->end() || found->second.start > address) return nullptr;
  return &(last_ = found->second);
}

}  // namespace afdo::perf
