#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

#include "afdo/base/parallel.h"
#include "afdo/cli/common/program.h"

namespace afdo {

// All threads share one heap, which is extended once and never shrinks, so no
// page is faulted in twice. Most of it asks for huge pages. Untouched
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

  char* const end = static_cast<char*>(sbrk(0));
  if (end - start < kExtension) return;
  const auto boundary = [&](size_t offset) {
    return start + offset +
           -reinterpret_cast<uintptr_t>(start + offset) % kHugePage;
  };
  const auto use_huge_pages = [](char* from, const char* to) {
    madvise(from, to - from, MADV_HUGEPAGE);
  };
  // A tiny merge ends before it would pay for clearing a huge page. And in one
  // of a few tens of megabytes, a half-used last one would show in its memory.
  use_huge_pages(boundary(512 << 10), boundary(18 << 20));
  use_huge_pages(boundary(48 << 20), end);
}

void GiveEachThreadAHeap() { mallopt(M_ARENA_MAX, kMaxJobs); }

}  // namespace afdo
