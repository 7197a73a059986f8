#include <cmath>

#include "afdo/analysis/comparison.h"

namespace afdo {
namespace {

std::vector<uint32_t> RecordsWithCounts(const Function& function) {
  std::vector<uint8_t> counted(function.records.size());
  std::vector<uint32_t> indices(counted.size());
  size_t first = indices.size();
  for (uint32_t i = counted.size() - 1; i > 0; --i) {
    const Record& record = function.records[i];
    counted[i] |= (record.kind() < RecordKind::kBody) & (record.count != 0);
    counted[record.parent] |= counted[i];
    indices[first - 1] = i;
    first -= counted[i];
  }
  indices.erase(indices.begin(), indices.begin() + first);
  return indices;
}

std::pair<Location, uint64_t> KeyOf(const Record& record, uint32_t parent) {
  return {record.location, uint64_t{parent} << 32 | record.label};
}

}  // namespace

double SmallerShares::Sum() const {
  if (total_a_ == 0 || total_b_ == 0) return 0;
  // Rounding errors must not keep an overlap from a bound that it meets.
  constexpr double kSteps = 1e12;
  const double sum = Share(from_a_, total_a_) + Share(from_b_, total_b_);
  return std::round(sum * kSteps) / kSteps;
}

RecordIndex::RecordIndex(const Function& function) {
  const std::vector<uint32_t> counted = RecordsWithCounts(function);
  indices_.reserve(counted.size());
  for (const uint32_t i : counted)
    indices_.emplace(KeyOf(function.records[i], function.records[i].parent), i);
}

std::vector<uint32_t> RecordIndex::Match(const Function& other) const {
  std::vector<uint32_t> places(other.records.size(), kAbsent);
  places[0] = 0;
  for (const uint32_t i : RecordsWithCounts(other)) {
    const Record& record = other.records[i];
    if (places[record.parent] == kAbsent) continue;
    const auto found = indices_.find(KeyOf(record, places[record.parent]));
    if (found != indices_.end()) places[i] = found->second;
  }
  return places;
}

std::vector<uint32_t> FunctionsBySymbol(const Profile& profile) {
  std::vector<uint32_t> indices(profile.symbols.size(), RecordIndex::kAbsent);
  for (uint32_t i = 0; i < profile.functions.size(); ++i)
    indices[profile.functions[i].symbol()] = i;
  return indices;
}

}  // namespace afdo
