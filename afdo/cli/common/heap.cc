#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

#include "afdo/base/parallel.h"
#include "afdo/cli/common/program.h"

namespace afdo {

// The main heap is extended once and never shrinks, so no page is faulted in
// twice, and it asks for huge pages. Untouched addresses cost nothing, and each
// step may fail harmlessly.
void TuneHeap() {
  constexpr int kExtension = 1 << 30;
  constexpr int kHugePage = 2 << 20;
  // Other heaps get no huge pages, but more threads would queue for one.
  mallopt(M_ARENA_MAX, (AvailableJobs() + 1) / 2);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, -1);

  char* const start = static_cast<char*>(sbrk(0));
  mallopt(M_TOP_PAD, kExtension);
  void* volatile trigger = std::malloc(kHugePage);
  std::free(trigger);
  mallopt(M_TOP_PAD, kHugePage);

  char* const end = static_cast<char*>(sbrk(0));
  if (end - start < kExtension) return;
  // A tiny merge ends before it would pay for clearing a huge page.
  char* huge = start + (512 << 10);
  huge += -reinterpret_cast<uintptr_t>(huge) % kHugePage;
  madvise(huge, end - huge, MADV_HUGEPAGE);
}

}  // namespace afdo
