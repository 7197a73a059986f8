#ifndef AFDO_BASE_PARALLEL_H_
#define AFDO_BASE_PARALLEL_H_

#include <cstddef>
#include <thread>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace afdo {

inline constexpr int kMaxJobs = 256;

// The number of processors that this process may use, at most kMaxJobs.
int AvailableJobs();

// All the loops in `work`, nested ones too, share up to `jobs` threads, which
// have ended when this returns. A loop outside any pool makes its own.
absl::Status WithThreadPool(int jobs, absl::FunctionRef<absl::Status()> work);

// `worker` is below `jobs`, and no two of a loop's tasks with the same one
// overlap, so it can index scratch space.
using Task = absl::FunctionRef<void(size_t index, int worker)>;
using FallibleTask = absl::FunctionRef<absl::Status(size_t index, int worker)>;

// Runs tasks 0 to count-1 on up to `jobs` threads, starting them in order.
void ParallelFor(size_t count, int jobs, Task task);

// Starts no task after one has failed. Returns the error of the lowest index,
// so that the message does not depend on timing.
absl::Status TryParallelFor(size_t count, int jobs, FallibleTask task);

// Runs `produce` in parallel and then, on the same worker, `consume`, one at a
// time and in index order.
absl::Status ParallelPipeline(size_t count, int jobs, FallibleTask produce,
                              FallibleTask consume);

// Threads here wait for microseconds. Sleeping costs far more, above all in a
// virtual machine, where the woken thread is often queued behind its waker.

// Polls `ready` for about a millisecond, and returns whether it came true.
template <typename Predicate>
bool SpinUntil(Predicate ready) {
  constexpr int kPolls = 2000;
  for (int i = 0; i < kPolls; ++i) {
    if (ready()) return true;
    std::this_thread::yield();
  }
  return false;
}

// A standard mutex that spins before it sleeps.
template <typename Mutex>
class Spinning : public Mutex {
 public:
  void lock() {
    if (!SpinUntil([this] { return this->try_lock(); })) Mutex::lock();
  }
  void lock_shared() {
    if (!SpinUntil([this] { return this->try_lock_shared(); }))
      Mutex::lock_shared();
  }
};

}  // namespace afdo

#endif  // AFDO_BASE_PARALLEL_H_
