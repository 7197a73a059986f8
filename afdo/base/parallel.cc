#include "afdo/base/parallel.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <list>
#include <mutex>

#include "afdo/base/spin.h"

namespace afdo {
namespace {

// A thread that starts on another processor than its creator's. Linux may else
// queue it behind the creator for longer than a whole phase of ours lasts.
class Worker {
 public:
  explicit Worker(std::function<void()> work) : work_(std::move(work)) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (sched_getaffinity(0, sizeof allowed_, &allowed_) == 0 &&
        CPU_COUNT(&allowed_) > 1) {
      cpu_set_t elsewhere = allowed_;
      CPU_CLR(sched_getcpu(), &elsewhere);
      pthread_attr_setaffinity_np(&attributes, sizeof elsewhere, &elsewhere);
    }
    started_ = pthread_create(&thread_, &attributes, Run, this) == 0;
    pthread_attr_destroy(&attributes);
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    if (!started_) return;
    SpinUntil([this] { return done_.load(); });
    pthread_join(thread_, nullptr);
  }

  bool started() const { return started_; }

 private:
  static void* Run(void* self) {
    Worker& worker = *static_cast<Worker*>(self);
    sched_setaffinity(0, sizeof worker.allowed_, &worker.allowed_);
    worker.work_();
    worker.done_ = true;
    return nullptr;
  }

  std::function<void()> work_;
  cpu_set_t allowed_ = {};
  pthread_t thread_ = {};
  bool started_ = false;
  std::atomic<bool> done_ = false;
};

}  // namespace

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
    std::list<Worker> workers;
    for (int worker = 1; worker < jobs && static_cast<size_t>(worker) < count;
         ++worker) {
      // Under a limit on threads or memory, the others do its share.
      if (!workers.emplace_back([&, worker] { work(worker); }).started()) break;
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
    SpinUntil([&] { return turn == index; });
    for (uint32_t now = turn; now != index; now = turn) turn.wait(now);
    if (status.ok() && !failed) status = consume(index, worker);
    failed |= !status.ok();
    ++turn;
    turn.notify_all();
    return status;
  });
}

}  // namespace afdo
