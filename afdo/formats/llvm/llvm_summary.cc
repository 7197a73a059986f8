#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "afdo/formats/llvm/llvm_format.h"
#include "afdo/formats/llvm/llvm_layout.h"
#include "gcov_model/llvm_names.h"
#include "gcov_model/record_union.h"

namespace afdo {
namespace {

// The sum of the records that the summary counts.
Function SumOfCounted(const std::vector<const Function*>& contexts) {
  Count head_count = 0;
  RecordUnion records;
  RawVector<uint32_t> places;
  for (const Function* context : contexts) {
    Function counted = *context;
    RemoveRecords(counted, [&](uint32_t i) {
      return !context->extras.empty() && context->extras[i].is_duplicate();
    });
    head_count = SaturatingAdd(head_count, counted.head_count);
    records.Add(
        counted.records,
        [](Count count, Count& sum) { sum = SaturatingAdd(sum, count); },
        places);
  }
  return {.head_count = head_count, .records = std::move(records).Finish()};
}

}  // namespace

Statistics SummarizeForLlvm(const Profile& profile, int jobs) {
  Statistics plain = Summarize(profile, kMaxCount, jobs);
  if (!profile.llvm.context_sensitive &&
      std::ranges::none_of(profile.functions, [](const Function& function) {
        return std::ranges::any_of(function.extras, &BodyExtras::is_duplicate);
      })) {
    return plain;
  }
  absl::flat_hash_map<absl::string_view, std::vector<const Function*>> by_leaf;
  for (const Function& function : profile.functions) {
    by_leaf[LeafName(profile.symbols.name(function.symbol()))].push_back(
        &function);
  }
  Profile counted;
  for (const auto& [leaf, contexts] : by_leaf)
    counted.functions.push_back(SumOfCounted(contexts));
  Statistics statistics = Summarize(counted, kMaxCount, jobs);
  statistics.saturated = plain.saturated;
  return statistics;
}

}  // namespace afdo
