#include "afdo/analysis/inline_stack.h"

namespace afdo {

bool InlineStack(const Function& function, uint32_t position, size_t most,
                 std::vector<StackFrame>& stack) {
  const RawVector<Record>& records = function.records;
  stack.clear();
  for (uint32_t at = position; at != 0; at = records[at].parent) {
    if (stack.size() == most) {
      stack.back() = {function.symbol(), 0};
      return false;
    }
    stack.push_back(
        {records[records[at].parent].symbol(), records[at].location});
  }
  return true;
}

}  // namespace afdo
