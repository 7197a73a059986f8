#include "afdo/transform/entry_count.h"

namespace afdo {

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
