#ifndef AFDO_MERGE_PROFILE_SUM_H_
#define AFDO_MERGE_PROFILE_SUM_H_

#include <array>
#include <mutex>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "absl/status/status.h"
#include "afdo/base/spin.h"
#include "afdo/merge/function_sum.h"
#include "gcov_model/profile.h"

namespace afdo {

// The weighted sum of functions, matched by symbol. Threads add to it
// together, and wait only for one that is adding to the same function.
class ProfileSum {
 public:
  // `symbols` is the table that all added functions refer to.
  explicit ProfileSum(SymbolTable& symbols) : symbols_(symbols) {}

  absl::Status Add(const Function& function, Weight weight,
                   FunctionSum::Scratch& scratch);

  // The functions, in no particular order. The sum is spent.
  std::vector<Function> Finish() &&;

 private:
  struct LockedSum {
    Spinning<std::mutex> mutex;
    FunctionSum sum;
  };
  struct alignas(64) Shard {
    Spinning<std::mutex> mutex;
    absl::node_hash_map<SymbolId, LockedSum> sums;
  };

  LockedSum& SumOf(SymbolId symbol);

  SymbolTable& symbols_;
  std::array<Shard, 64> shards_;
};

}  // namespace afdo

#endif  // AFDO_MERGE_PROFILE_SUM_H_
