#ifndef AFDO_BASE_PARALLEL_H_
#define AFDO_BASE_PARALLEL_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace afdo {

inline constexpr int kMaxJobs = 256;

// The number of processors that this process may use, at most kMaxJobs.
int AvailableJobs();

// How many of `jobs` threads are worth starting for so many bytes.
int JobsForSize(uint64_t bytes, int jobs);

// All the loops in `work`, nested ones too, share up to `jobs` threads, which
// have ended when this returns. A loop outside any pool makes its own.
absl::Status WithThreadPool(int jobs, absl::FunctionRef<absl::Status()> work);

// The size of the caller's pool, or 1 outside any. It is for code that is too
// far below a request to be told a number of jobs.
int PoolJobs();

// `worker` is below `jobs`, and no two of a loop's tasks with the same one
// overlap, so it can index scratch space.
using Task = absl::FunctionRef<void(size_t index, int worker)>;
using FallibleTask = absl::FunctionRef<absl::Status(size_t index, int worker)>;

// Runs tasks 0 to count-1 on up to `jobs` threads, starting them in order.
void ParallelFor(size_t count, int jobs, Task task);

// Starts no task after one has failed. Returns the error of the lowest index.
absl::Status TryParallelFor(size_t count, int jobs, FallibleTask task);

// For items too small to be tasks: visits 0 to count-1, up to `most` at a time.
void ForEachSlice(size_t count, size_t most, int jobs,
                  absl::FunctionRef<void(size_t begin, size_t end)> visit);
absl::Status TryForEachSlice(
    size_t count, size_t most, int jobs,
    absl::FunctionRef<absl::Status(size_t begin, size_t end)> visit);

// Hides work that takes one thread behind other work. Both may have loops.
void RunTogether(int jobs, absl::FunctionRef<void()> first,
                 absl::FunctionRef<void()> second);

// Runs `produce` in parallel and then, on the same worker, `consume`, one at a
// time and in index order. Threads that wait for their turn join its loops.
//
// A thread goes on until `depth` of its products wait. In place of a worker,
// the tasks then get a slot for the product, below `jobs * depth`.
absl::Status ParallelPipeline(size_t count, int jobs, FallibleTask produce,
                              FallibleTask consume, int depth = 1);

// Of the errors of numbered pieces of work, the one that a single thread would
// have met, so that the message does not depend on timing.
class EarliestError {
 public:
  void Note(uint64_t number, absl::Status status) {
    if (!status.ok()) NoteError(number, std::move(status));
  }
  bool any() const { return any_; }
  // Once the threads are done.
  const absl::Status& status() const { return status_; }

 private:
  void NoteError(uint64_t number, absl::Status status);

  std::atomic<bool> any_ = false;
  std::mutex mutex_;
  uint64_t number_ = 0;
  absl::Status status_;
};

}  // namespace afdo

#endif  // AFDO_BASE_PARALLEL_H_
