#include "afdo/merge/profile_sum.h"

#include "absl/strings/str_cat.h"

namespace afdo {

ProfileSum::LockedSum& ProfileSum::SumOf(SymbolId symbol) {
  Shard& shard = shards_[symbol % shards_.size()];
  const std::lock_guard lock(shard.mutex);
  return shard.sums[symbol];
}

absl::Status ProfileSum::Add(const Function& function, Weight weight,
                             FunctionSum::Scratch& scratch) {
  LockedSum& locked = SumOf(function.symbol());
  const std::lock_guard lock(locked.mutex);
  absl::Status status = locked.sum.Add(function, weight, scratch);
  if (status.ok()) return status;
  return {status.code(),
          absl::StrCat("function ", symbols_.LockedName(function.symbol()),
                       ": ", status.message())};
}

std::vector<Function> ProfileSum::Finish() && {
  size_t count = 0;
  for (const Shard& shard : shards_) count += shard.sums.size();
  std::vector<Function> functions;
  functions.reserve(count);
  for (Shard& shard : shards_) {
    for (auto& [symbol, locked] : shard.sums) {
      functions.push_back(std::move(locked.sum).Finish());
    }
    shard.sums.clear();
  }
  return functions;
}

}  // namespace afdo
