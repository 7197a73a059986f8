#include "gcov_model/function.h"

#include <algorithm>

namespace afdo {

WideCount SampleCount(const Function& function) {
  WideCount samples = 0;
  for (const Record& record : function.records) {
    samples += record.count & -Count{record.is_position()};
  }
  return samples;
}

bool HasOnlyZeros(const Function& function) {
  return function.head_count == 0 &&
         std::ranges::none_of(function.records, &Record::count);
}

void InlineDepths(const Function& function, std::vector<uint32_t>& depths) {
  depths.assign(function.records.size(), 0);
  for (size_t i = 1; i < depths.size(); ++i) {
    const Record& record = function.records[i];
    depths[i] = depths[record.parent] + record.is_body();
  }
}

void SubtreeSamples(const Function& function, std::vector<Count>& samples) {
  samples.assign(function.records.size(), 0);
  for (size_t i = samples.size() - 1; i > 0; --i) {
    const Record& record = function.records[i];
    if (record.is_position()) samples[i] = record.count;
    samples[record.parent] = SaturatingAdd(samples[record.parent], samples[i]);
  }
}

bool InlineStack(const Function& function, uint32_t position, size_t most,
                 std::vector<StackFrame>& stack) {
  const RawVector<Record>& records = function.records;
  stack.clear();
  for (uint32_t at = position; at != 0; at = records[at].parent) {
    if (stack.size() == most) {
      stack.back() = {function.symbol(), 0};
      return false;
    }
    stack.push_back(
        {records[records[at].parent].symbol(), records[at].location});
  }
  return true;
}

void RemoveRecords(Function& function,
                   absl::FunctionRef<bool(uint32_t index)> remove) {
  constexpr uint32_t kRemoved = ~0U;
  RawVector<Record>& records = function.records;
  std::vector<uint32_t> new_index(records.size());
  uint32_t kept = 1;
  for (uint32_t i = 1; i < records.size(); ++i) {
    const bool gone = new_index[records[i].parent] == kRemoved || remove(i);
    new_index[i] = gone ? kRemoved : kept++;
  }
  if (kept == records.size()) return;
  function.roundings.clear();

  std::vector<Count> lost(records.size());
  for (uint32_t i = records.size(); i-- > 0;) {
    Record& record = records[i];
    if (record.is_target() || record.is_vtable()) continue;
    if (new_index[i] == kRemoved) lost[i] = record.count;
    record.count -= std::min(record.count, lost[i]);
    lost[record.parent] = SaturatingAdd(lost[record.parent], lost[i]);
  }
  for (uint32_t i = 1; i < records.size(); ++i) {
    if (new_index[i] == kRemoved) continue;
    records[i].parent = new_index[records[i].parent];
    records[new_index[i]] = records[i];
    if (!function.extras.empty()) {
      function.extras[new_index[i]] = function.extras[i];
    }
  }
  records.resize(kept);
  if (!function.extras.empty()) function.extras.resize(kept);
}

std::vector<Count> EstimateEntryCounts(const Function& function) {
  std::vector<Count> counts(function.records.size());
  std::vector<Location> first(function.records.size());
  for (size_t i = counts.size() - 1; i > 0; --i) {
    const Record& record = function.records[i];
    const Count count = record.is_position() ? record.count : counts[i];
    if (count == 0) continue;
    Count& entry = counts[record.parent];
    Location& earliest = first[record.parent];
    if (entry == 0 || record.location < earliest ||
        (record.location == earliest && count > entry)) {
      entry = count;
      earliest = record.location;
    }
  }
  return counts;
}

}  // namespace afdo
