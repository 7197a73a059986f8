#include <algorithm>
#include <tuple>
#include <vector>

#include "afdo/transform/prune.h"

namespace afdo {
namespace {

// Rivals are records of one kind with the same parent and location.
void LimitRivals(Function& function, RecordKind kind, size_t limit,
                 const SymbolTable& symbols) {
  const RawVector<Record>& records = function.records;
  std::vector<uint32_t> siblings(records.size());
  for (size_t i = 1; i < records.size(); ++i)
    siblings[records[i].parent] += records[i].kind() == kind;
  std::vector<uint32_t> order;
  for (uint32_t i = 1; i < records.size(); ++i) {
    if (records[i].kind() == kind && siblings[records[i].parent] > limit)
      order.push_back(i);
  }
  if (order.empty()) return;

  std::vector<Count> samples;
  if (kind == RecordKind::kBody) SubtreeSamples(function, samples);
  const auto heat = [&](uint32_t i) {
    return samples.empty() ? records[i].count : samples[i];
  };
  const auto place = [&](uint32_t i) {
    return std::tie(records[i].parent, records[i].location);
  };
  std::ranges::sort(order, [&](uint32_t a, uint32_t b) {
    if (place(a) != place(b)) return place(a) < place(b);
    return heat(a) != heat(b)
               ? heat(a) > heat(b)
               : symbols.Less(records[a].symbol(), records[b].symbol());
  });
  std::vector<bool> excess(records.size());
  for (size_t i = limit; i < order.size(); ++i)
    excess[order[i]] = place(order[i - limit]) == place(order[i]);
  RemoveRecords(function, [&](uint32_t index) { return excess[index]; });
}

void LimitEverywhere(Profile& profile, RecordKind kind, size_t limit,
                     int jobs) {
  ForEachFunction(profile, jobs, [&](size_t index, int) {
    LimitRivals(profile.functions[index], kind, limit, profile.symbols);
  });
}

}  // namespace

void LimitCallTargets(Profile& profile, size_t limit, int jobs) {
  LimitEverywhere(profile, RecordKind::kTarget, limit, jobs);
}

void LimitInlinedPerLocation(Profile& profile, size_t limit, int jobs) {
  LimitEverywhere(profile, RecordKind::kBody, limit, jobs);
}

}  // namespace afdo
