#ifndef AFDO_BASE_PARALLEL_H_
#define AFDO_BASE_PARALLEL_H_

#include <cstddef>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace afdo {

inline constexpr int kMaxJobs = 256;

// The number of processors that this process may use, at most kMaxJobs.
int AvailableJobs();

// `worker` is below `jobs`, and no two tasks with the same one overlap, so it
// can index scratch space.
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

}  // namespace afdo

#endif  // AFDO_BASE_PARALLEL_H_
