#include "afdo/cli/common/heap.h"

namespace afdo {

void TuneHeap() {}

}  // namespace afdo
