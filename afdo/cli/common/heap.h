#ifndef AFDO_CLI_COMMON_HEAP_H_
#define AFDO_CLI_COMMON_HEAP_H_

namespace afdo {

// Suits the allocator to a short run that grows fast. It changes the whole
// process, so it is for programs and not for the library.
void TuneHeap();

}  // namespace afdo

#endif  // AFDO_CLI_COMMON_HEAP_H_
