#ifndef AFDO_ANALYSIS_INLINE_STACK_H_
#define AFDO_ANALYSIS_INLINE_STACK_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "gcov_model/function.h"

namespace afdo {

// A function or an inlined body, and a place in it.
struct StackFrame {
  SymbolId symbol;
  Location location;
};

// Sets `stack` to the bodies around a position, innermost first. If there are
// more than `most`, returns false, and the last frame is the top-level function
// with location 0.
bool InlineStack(const Function& function, uint32_t position, size_t most,
                 std::vector<StackFrame>& stack);

}  // namespace afdo

#endif  // AFDO_ANALYSIS_INLINE_STACK_H_
