#include "gcov_model/profile.h"

#include <atomic>

#include "afdo/base/status_macros.h"

namespace afdo {

std::vector<Batch> SplitIntoBatches(const Profile& profile) {
  constexpr size_t kRecordsPerBatch = 8192;
  std::vector<Batch> batches;
  size_t records = kRecordsPerBatch;
  for (size_t i = 0; i < profile.functions.size(); ++i) {
    if (records >= kRecordsPerBatch) {
      batches.push_back({i, i});
      records = 0;
    }
    ++batches.back().end;
    records += profile.functions[i].records.size();
  }
  return batches;
}

absl::Status TryForEachFunction(const Profile& profile, int jobs,
                                FallibleTask visit) {
  const std::vector<Batch> batches = SplitIntoBatches(profile);
  return TryParallelFor(batches.size(), jobs, [&](size_t batch, int worker) {
    for (size_t i = batches[batch].begin; i < batches[batch].end; ++i) {
      AFDO_RETURN_IF_ERROR(visit(i, worker));
    }
    return absl::OkStatus();
  });
}

void ForEachFunction(const Profile& profile, int jobs, Task visit) {
  TryForEachFunction(profile, jobs, [&](size_t index, int worker) {
    visit(index, worker);
    return absl::OkStatus();
  }).IgnoreError();
}

WideCount SampleCount(const Profile& profile) {
  WideCount samples = 0;
  for (const Function& function : profile.functions) {
    samples += SampleCount(function);
  }
  return samples;
}

std::vector<uint8_t> SymbolUses(const Profile& profile, int jobs) {
  // A record's kind is its bit, and positions have none.
  static_assert(kUsedAsTarget == static_cast<uint8_t>(RecordKind::kTarget) &&
                kUsedInlined == static_cast<uint8_t>(RecordKind::kBody));
  std::vector<uint8_t> uses(profile.symbols.size());
  ForEachFunction(profile, jobs, [&, all = uses.data()](size_t index, int) {
    const Function& function = profile.functions[index];
    std::atomic_ref(all[function.symbol()]) |= kUsedAsFunction;
    for (const Record& record : absl::MakeSpan(function.records).subspan(1)) {
      const std::atomic_ref use(all[record.symbol()]);
      const auto bit = static_cast<uint8_t>(record.kind());
      if ((bit & ~use.load(std::memory_order_relaxed)) != 0) use.fetch_or(bit);
    }
  });
  return uses;
}

}  // namespace afdo
