#ifndef AFDO_MERGE_FUNCTION_SUM_H_
#define AFDO_MERGE_FUNCTION_SUM_H_

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "afdo/base/raw_vector.h"
#include "afdo/merge/weight.h"
#include "gcov_model/function.h"
#include "gcov_model/record_union.h"

namespace afdo {

// The weighted sum of copies of one function. The counts of matching records
// add, saturating, and the timestamp is the earliest known. The result's
// content does not depend on the order or grouping of the additions.
class FunctionSum {
 public:
  // Room for Add() to work in. One for each thread saves allocations.
  using Scratch = RawVector<uint32_t>;

  // Fails, with only the cause, if pseudo-probe checksums differ.
  absl::Status Add(const Function& function, Weight weight, Scratch& scratch);

  // Rounds the counts. The sum is spent.
  Function Finish() &&;

 private:
  void AddFractions(const Function& function, Weight weight,
                    const uint32_t* places);
  absl::Status AddExtras(const Function& function, const uint32_t* places);

  RecordUnion records_;
  Count head_count_ = 0;
  uint64_t timestamp_ = 0;
  std::vector<BodyExtras> extras_;
  std::vector<uint64_t> remainders_;  // Only with fractional weights.
  uint64_t head_remainder_ = 0;
};

}  // namespace afdo

#endif  // AFDO_MERGE_FUNCTION_SUM_H_
