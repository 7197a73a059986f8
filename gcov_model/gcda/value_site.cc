#include "gcov_model/gcda/value_site.h"

#include <algorithm>
#include <tuple>

namespace afdo {
namespace {

size_t Capacity(CounterRule rule) {
  if (rule == CounterRule::kSingleValue) return 1;
  return rule == CounterRule::kTop32 ? kMostSiteValues : 4;
}

bool MarksLoss(CounterRule rule) {
  return rule == CounterRule::kTop4 || rule == CounterRule::kTop32;
}

void SortHottestFirst(ValueSite& site) {
  std::ranges::sort(site.values, [](const ValueCount& a, const ValueCount& b) {
    return std::tie(b.count, a.value) < std::tie(a.count, b.value);
  });
}

}  // namespace

absl::Span<const Count> DecodeValueSite(CounterRule rule,
                                        absl::Span<const Count> counters,
                                        ValueSite& site) {
  const bool total_is_last = rule == CounterRule::kSingleValue;
  const Count* next = counters.data();
  const Count total = total_is_last ? next[2] : *next++;
  site.lost = total > kMaxGccCount;
  site.total = site.lost ? -total : total;
  const size_t slots = rule == CounterRule::kTop32 ? *next++ : Capacity(rule);
  site.values.clear();
  for (size_t slot = 0; slot < slots; ++slot, next += 2) {
    if (static_cast<int64_t>(next[1]) > 0)
      site.values.push_back({static_cast<int64_t>(next[0]), next[1]});
  }
  return counters.subspan(next + total_is_last - counters.data());
}

void ChargeForOverflow(CounterRule rule, ValueSite& site) {
  const size_t capacity = Capacity(rule);
  if (site.values.size() <= capacity) return;
  SortHottestFirst(site);
  WideCount all = 0;
  for (const ValueCount& entry : site.values) all += entry.count;
  const Count charge = site.values[capacity].count;
  site.values.resize(capacity);
  site.lost = true;
  for (ValueCount& entry : site.values) {
    if (WideCount{entry.count} * capacity <= 2 * all) entry.count -= charge;
  }
  std::erase_if(site.values,
                [](const ValueCount& of) { return of.count == 0; });
}

void EncodeValueSite(CounterRule rule, ValueSite& site,
                     RawVector<Count>& counters) {
  SortHottestFirst(site);
  site.lost |= site.values.size() > Capacity(rule);
  if (rule != CounterRule::kTop32 || site.values.size() > Capacity(rule))
    site.values.resize(Capacity(rule));
  const Count total = site.lost && MarksLoss(rule) ? -site.total : site.total;
  if (rule != CounterRule::kSingleValue) counters.push_back(total);
  if (rule == CounterRule::kTop32) counters.push_back(site.values.size());
  for (const auto [value, count] : site.values) {
    counters.push_back(value);
    counters.push_back(count);
  }
  if (rule == CounterRule::kSingleValue) counters.push_back(total);
}

}  // namespace afdo
