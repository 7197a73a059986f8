#ifndef GCOV_MODEL_GCDA_FLOW_H_
#define GCOV_MODEL_GCDA_FLOW_H_

#include "absl/types/span.h"
#include "gcov_model/count.h"
#include "gcov_model/gcda/notes.h"

namespace afdo {

// Whether GCC takes a function's arc counters without -fprofile-correction. It
// finds the other arcs from each block being left as often as it is entered,
// and none may come out negative. `counters` has one for each counted arc.
bool FlowBalances(const FunctionNotes& function,
                  absl::Span<const Count> counters);

}  // namespace afdo

#endif  // GCOV_MODEL_GCDA_FLOW_H_
