#ifndef AFDO_MERGE_FUNCTION_SUM_H_
#define AFDO_MERGE_FUNCTION_SUM_H_

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "afdo/base/raw_vector.h"
#include "afdo/merge/weight.h"
#include "gcov_model/function.h"

namespace afdo {

// Of a record's identity under `parent`; its high bits are the best. The parent
// comes in last, because it is the result of an earlier search.
inline uint64_t HashOfRecord(uint32_t parent, const Record& record) {
  const uint64_t own =
      record.location * 0xff51afd7ed558ccd + record.label * 0xc4ceb9fe1a85ec53;
  return own + parent * 0x9e3779b97f4a7c15;
}

// The weighted sum of copies of one function. Records match if their parents
// match and they have the same kind, location and symbol. Counts add,
// saturating, and the timestamp is the earliest known. The result's content
// does not depend on the order or grouping of the additions.
//
// A hash index makes adding cost the size of what is added, in any order of
// records, however large the sum is.
class FunctionSum {
 public:
  // Room for Add() to work in. One for each thread saves allocations.
  using Scratch = RawVector<uint32_t>;

  // Fails, with only the cause, if pseudo-probe checksums differ.
  absl::Status Add(const Function& function, Weight weight, Scratch& scratch);

  // Rounds the counts. The sum is spent.
  Function Finish() &&;

 private:
  // Adds records from `first` on, and notes their places, until the sum is
  // full. Returns how far it got.
  template <typename Slot>
  size_t AddRecords(const Function& function, size_t first, Weight weight,
                    RawVector<Slot>& index, uint32_t* places);
  void AddFractions(const Function& function, Weight weight,
                    const uint32_t* places);
  absl::Status AddExtras(const Function& function, const uint32_t* places);
  void Grow(size_t expected);
  void RebuildIndex();

  Function sum_;
  // Open addressing, in which 0 is free. Only the largest sums need wide slots.
  RawVector<uint16_t> narrow_index_;
  RawVector<uint32_t> wide_index_;
  std::vector<uint64_t> remainders_;  // Only with fractional weights.
  uint64_t head_remainder_ = 0;
};

}  // namespace afdo

#endif  // AFDO_MERGE_FUNCTION_SUM_H_
