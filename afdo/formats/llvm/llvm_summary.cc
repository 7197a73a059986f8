#include "afdo/formats/llvm/llvm_summary.h"

#include <algorithm>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "afdo/formats/llvm/llvm_layout.h"
#include "gcov_model/llvm_names.h"

namespace afdo {
namespace {

// From a parent, a location and a label to a record.
using RecordIndex =
    absl::flat_hash_map<std::tuple<uint32_t, Location, uint32_t>, uint32_t>;

bool IsDuplicate(const BodyExtras& extras) {
  return (extras.attributes & llvm::kDuplicatedIntoBase) != 0;
}

// Adds to `sum` the records of `function` that the summary counts.
void AddCounted(const Function& function, Function& sum, RecordIndex& index) {
  constexpr uint32_t kSkipped = ~0U;
  sum.head_count = SaturatingAdd(sum.head_count, function.head_count);
  std::vector<uint32_t> places(function.records.size(), kSkipped);
  places[0] = 0;
  for (size_t i = 1; i < places.size(); ++i) {
    const Record& record = function.records[i];
    const uint32_t parent = places[record.parent];
    if (parent == kSkipped || record.is_target() ||
        (!function.extras.empty() && IsDuplicate(function.extras[i]))) {
      continue;
    }
    const auto [entry, is_new] = index.try_emplace(
        {parent, record.location, record.label}, sum.records.size());
    if (is_new)
      sum.records.push_back({record.location, 0, parent, record.label});
    places[i] = entry->second;
    Count& count = sum.records[places[i]].count;
    count = SaturatingAdd(count, record.count);
  }
}

}  // namespace

Statistics SummarizeForLlvm(const Profile& profile, int jobs) {
  Statistics plain = Summarize(profile, kMaxCount, jobs);
  if (!profile.llvm.context_sensitive &&
      std::ranges::none_of(profile.functions, [](const Function& function) {
        return std::ranges::any_of(function.extras, IsDuplicate);
      })) {
    return plain;
  }
  absl::flat_hash_map<absl::string_view, std::vector<const Function*>> by_leaf;
  for (const Function& function : profile.functions) {
    by_leaf[LeafName(profile.symbols.name(function.symbol()))].push_back(
        &function);
  }
  Profile counted;
  for (const auto& [leaf, contexts] : by_leaf) {
    Function& sum = counted.functions.emplace_back();
    sum.records.push_back(Record::Body(0, 0, 0));
    RecordIndex index;
    for (const Function* context : contexts) AddCounted(*context, sum, index);
  }
  Statistics statistics = Summarize(counted, kMaxCount, jobs);
  statistics.saturated = plain.saturated;
  return statistics;
}

}  // namespace afdo
