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

  std::vector<Count> lost(records.size());
  for (uint32_t i = records.size(); i-- > 0;) {
    Record& record = records[i];
    if (record.is_target()) continue;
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

}  // namespace afdo
