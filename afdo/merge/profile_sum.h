#ifndef AFDO_MERGE_PROFILE_SUM_H_
#define AFDO_MERGE_PROFILE_SUM_H_

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "absl/status/status.h"
#include "gcov_model/function.h"
#include "gcov_model/profile.h"
#include "gcov_model/record_union.h"
#include "gcov_model/weight.h"

namespace afdo {

// The weighted sum of copies of one function. The counts of matching records
// add, saturating, and the timestamp is the earliest known. The result's
// content does not depend on the order or grouping of the additions.
class FunctionSum {
 public:
  // Fails, with only the cause, if pseudo-probe checksums differ. With `fades`,
  // for the last addition, a count that has nothing else is rounded down.
  absl::Status Add(const Function& function, Weight weight, bool fades = false);

  // Rounds the counts. The sum is spent.
  Function Finish(bool keep_roundings = false) &&;

 private:
  void AddFractions(const Function& function, Weight weight, bool fades,
                    const uint32_t* places);
  void UndoRoundings(const Function& function, const uint32_t* places);
  absl::Status AddExtras(const Function& function, const uint32_t* places);

  RecordUnion records_;
  Count head_count_ = 0;
  uint64_t timestamp_ = 0;
  std::vector<BodyExtras> extras_;
  std::vector<uint64_t> remainders_;  // Only with fractional weights.
  uint64_t head_remainder_ = 0;
};

// The weighted sum of functions, matched by symbol. Threads add to it
// together, and wait only for one that is adding to the same function.
class ProfileSum {
 public:
  // `symbols` is the table that all added functions refer to.
  explicit ProfileSum(SymbolTable& symbols) : symbols_(symbols) {}

  absl::Status Add(const Function& function, Weight weight, bool fades = false);

  bool Has(SymbolId symbol) const { return Find(symbol) != nullptr; }

  // The functions, in no particular order. The sum is spent.
  std::vector<Function> Finish(bool keep_roundings = false) &&;

 private:
  struct LockedSum {
    std::mutex mutex;
    FunctionSum sum;
  };
  static constexpr size_t kBlockSize = 64;
  using Block = std::array<LockedSum, kBlockSize>;
  using Entry = std::atomic<LockedSum*>;

  LockedSum* Find(SymbolId symbol) const;
  LockedSum& SumOf(SymbolId symbol);

  SymbolTable& symbols_;
  // A table by symbol that is read without a lock. So that it can grow without
  // moving, part N has the symbols of N bits.
  std::array<std::atomic<Entry*>, Record::kSymbolBits + 1> parts_ = {};

  alignas(64) std::mutex mutex_;  // For adding to these.
  std::vector<std::vector<Entry>> entries_;
  std::vector<std::unique_ptr<Block>> blocks_;
  size_t size_ = 0;
};

}  // namespace afdo

#endif  // AFDO_MERGE_PROFILE_SUM_H_
