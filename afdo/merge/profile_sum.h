#ifndef AFDO_MERGE_PROFILE_SUM_H_
#define AFDO_MERGE_PROFILE_SUM_H_

#include <array>
#include <atomic>
#include <deque>
#include <mutex>
#include <vector>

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
  using Entry = std::atomic<LockedSum*>;

  LockedSum& SumOf(SymbolId symbol);

  SymbolTable& symbols_;
  // A table by symbol that is read without a lock. So that it can grow without
  // moving, part N has the symbols of N bits.
  std::array<std::atomic<Entry*>, Record::kSymbolBits + 1> parts_ = {};

  alignas(64) Spinning<std::mutex> mutex_;  // For adding to these.
  std::vector<std::vector<Entry>> entries_;
  std::deque<LockedSum> sums_;
};

}  // namespace afdo

#endif  // AFDO_MERGE_PROFILE_SUM_H_
