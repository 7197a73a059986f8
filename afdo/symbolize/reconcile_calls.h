#ifndef AFDO_SYMBOLIZE_RECONCILE_CALLS_H_
#define AFDO_SYMBOLIZE_RECONCILE_CALLS_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"

namespace afdo {

// A function's estimate from its own samples.
struct OwnEstimate {
  double samples = 0;
  double entries = 0;
};

struct EstimatedCall {
  uint32_t caller;
  uint32_t callee;
  double count;  // By the caller's own estimate.
};

// Some functions take much longer than others for an instruction, as when they
// wait for memory. That shows where one seems to be entered more or less often
// than it is called. Returns a factor for each function's counts.
std::vector<double> ReconcileCalls(absl::Span<const OwnEstimate> functions,
                                   absl::Span<const EstimatedCall> calls);

}  // namespace afdo

#endif  // AFDO_SYMBOLIZE_RECONCILE_CALLS_H_
