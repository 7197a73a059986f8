#ifndef AFDO_SYMBOLIZE_EXECUTIONS_H_
#define AFDO_SYMBOLIZE_EXECUTIONS_H_

#include "afdo/symbolize/address_sum.h"
#include "afdo/symbolize/code_set.h"

// The two ways to learn how often each instruction ran. Each adds the routines
// that ran to `codes`, and fills in their counts.

namespace afdo {

struct Coverage {
  // The share of the samples that is in no routine, and so is lost.
  double undescribed = 0;
  // The share that is alone in its block. It estimates how much of the
  // program's time went to blocks that no sample hit.
  double lone = 0;
};

// From branch stacks, exactly.
Coverage CountExecutions(const AddressCounts& counts, CodeSet& codes);

// From single addresses, which measure time.
Coverage EstimateExecutions(const AddressCounts& counts, CodeSet& codes);

}  // namespace afdo

#endif  // AFDO_SYMBOLIZE_EXECUTIONS_H_
