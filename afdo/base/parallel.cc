#include "afdo/base/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace afdo {

int AvailableJobs() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return kMaxJobs;
  return std::clamp(CPU_COUNT(&allowed), 1, kMaxJobs);
}

absl::Status TryParallelFor(size_t count, int jobs, FallibleTask task) {
  std::atomic<size_t> next = 0;
  std::mutex error_mutex;
  size_t error_index = count;
  absl::Status error;
  const auto work = [&](int worker) {
    for (size_t index = next++; index < count; index = next++) {
      absl::Status status = task(index, worker);
      if (status.ok()) continue;
      next = count;
      const std::lock_guard lock(error_mutex);
      if (index < error_index) {
        error_index = index;
        error = std::move(status);
      }
    }
  };
  {
    std::vector<std::jthread> threads;
    for (int worker = 1; worker < jobs && next + 1 < count; ++worker) {
      try {
        threads.emplace_back(work, worker);
      } catch (const std::system_error&) {
        break;  // A limit on threads or memory: the others do its share.
      }
    }
    work(0);
  }
  return error;
}

void ParallelFor(size_t count, int jobs, Task task) {
  TryParallelFor(count, jobs, [&](size_t index, int worker) {
    task(index, worker);
    return absl::OkStatus();
  }).IgnoreError();
}

absl::Status ParallelPipeline(size_t count, int jobs, FallibleTask produce,
                              FallibleTask consume) {
  std::atomic<uint32_t> turn = 0;
  bool failed = false;  // Only used by the task whose turn it is.
  return TryParallelFor(count, jobs, [&](size_t index, int worker) {
    absl::Status status = produce(index, worker);
    for (uint32_t now = turn; now != index; now = turn) turn.wait(now);
    if (status.ok() && !failed) status = consume(index, worker);
    failed |= !status.ok();
    ++turn;
    turn.notify_all();
    return status;
  });
}

}  // namespace afdo
