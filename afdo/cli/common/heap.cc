#include "afdo/cli/common/heap.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

namespace afdo {

// All threads share one heap, which is extended once and never shrinks, so no
// page is faulted in twice. Past its start it asks for huge pages. Untouched
// addresses cost nothing, and each step may fail harmlessly.
void TuneHeap() {
  constexpr int kExtension = 1 << 30;
  constexpr int kHugePage = 2 << 20;
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, -1);

  char* const start = static_cast<char*>(sbrk(0));
  mallopt(M_TOP_PAD, kExtension);
  void* volatile trigger = std::malloc(kHugePage);
  std::free(trigger);
  mallopt(M_TOP_PAD, kHugePage);

  // Huge pages can be slow to get, and only pay in a large merge.
  constexpr int kSmallPagesFirst = 48 << 20;
  char* const end = static_cast<char*>(sbrk(0));
  if (end - start < kExtension) return;
  char* const huge = start + kSmallPagesFirst;
  madvise(huge - reinterpret_cast<uintptr_t>(huge) % getpagesize(), end - huge,
          MADV_HUGEPAGE);
}

}  // namespace afdo
