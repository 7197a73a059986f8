#include "afdo/base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <queue>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"

namespace afdo {
namespace {

// Polls `ready` for a moment, and returns whether it came true. The next loop
// is mostly microseconds away, and sleeping costs more, above all in a virtual
// machine. Yielding would give a time slice to any other busy process.
bool SpinUntil(absl::FunctionRef<bool()> ready) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point end = Clock::now() + std::chrono::microseconds(100);
  while (!ready()) {
    if (Clock::now() >= end) return false;
  }
  return true;
}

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
    SpinUntil([this] { return done(); });
    pthread_join(thread_, nullptr);
  }

  bool started() const { return started_; }
  bool done() const { return !started_ || done_; }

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

// One call of TryParallelFor().
struct Loop {
  void Work(int worker) {
    const absl::Cleanup leave = [outer = std::exchange(current, this)] {
      current = outer;
    };
    for (size_t index = next++; index < count; index = next++) {
      absl::Status status = task(index, worker);
      if (status.ok()) continue;
      next = count;
      error.Note(index, std::move(status));
    }
  }
  bool IsInside(const Loop* outer) const {
    return parent == outer || (parent != nullptr && parent->IsInside(outer));
  }

  static inline thread_local const Loop* current = nullptr;

  FallibleTask task;
  size_t count;
  int seats;  // For threads.
  const Loop* parent = current;
  int seats_taken = 1;
  int helpers = 0;  // Still at work.
  std::atomic<size_t> next = 0;
  EarliestError error;
};

rlim_t LimitOn(int resource) {
  rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(resource, &limit);
  return limit.rlim_cur;
}

// Threads' stacks, and the files that each has open, must leave most of what
// the process may have to the work.
int ThreadsThatFit(int wanted) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  size_t stack = 1;
  pthread_attr_getstacksize(&attributes, &stack);
  pthread_attr_destroy(&attributes);
  return std::min<rlim_t>({static_cast<rlim_t>(wanted),
                           1 + LimitOn(RLIMIT_AS) / 4 / stack,
                           1 + LimitOn(RLIMIT_NOFILE) / 4});
}

// An idle thread ends after a moment, since it is quicker to start one on a
// free processor than to wake one.
class Pool {
 public:
  explicit Pool(int size) : size_(ThreadsThatFit(size)) { current = this; }
  ~Pool() {
    current = nullptr;
    const Lock lock(mutex_);
    is_ending_ = true;
    Announce();
  }

  int size() const { return size_; }

  void Run(Loop& loop) {
    const absl::Cleanup close = [&] { Close(loop); };
    Open(loop);
    loop.Work(0);
  }

  // For a task. Whoever makes `ready` true must then call Wake().
  void HelpUntil(absl::FunctionRef<bool()> ready) {
    Lock lock(mutex_);
    HelpUntil(ready, Loop::current, lock);
  }
  void Wake() {
    const Lock lock(mutex_);
    Announce();
  }

  static inline thread_local Pool* current = nullptr;

 private:
  using Lock = std::unique_lock<std::mutex>;

  void Open(Loop& loop) {
    const Lock lock(mutex_);
    loops_.push_back(&loop);
    Announce();
    workers_.remove_if([](const Worker& worker) { return worker.done(); });
    int wanted = 1;
    for (const Loop* open : loops_) wanted += open->seats - 1;
    // Under a limit on threads or memory, the others do their share.
    while (threads_ < std::min(wanted, size_) &&
           workers_.emplace_back([this] { Serve(); }).started()) {
      ++threads_;
    }
  }

  void Close(Loop& loop) {
    Lock lock(mutex_);
    loop.next = loop.count;
    HelpUntil([&] { return loop.helpers == 0; }, &loop, lock);
    std::erase(loops_, &loop);
  }

  // It helps only with loops inside `outer`: a task of another could wait for
  // the one that this thread is in.
  void HelpUntil(absl::FunctionRef<bool()> ready, const Loop* outer,
                 Lock& lock) {
    while (!ready()) {
      if (!Help(outer, lock) && !Spin(lock)) changed_.wait(lock);
    }
  }

  void Serve() {
    current = this;
    Lock lock(mutex_);
    while (!is_ending_ && (Help(nullptr, lock) || Spin(lock))) continue;
    --threads_;
  }

  bool Help(const Loop* outer, Lock& lock) {
    const auto found = std::ranges::find_if(loops_, [&](const Loop* loop) {
      return loop->next < loop->count && loop->seats_taken < loop->seats &&
             loop->IsInside(outer);
    });
    if (found == loops_.end()) return false;
    Loop& loop = **found;
    const int worker = loop.seats_taken++;
    ++loop.helpers;
    lock.unlock();
    loop.Work(worker);
    lock.lock();
    --loop.helpers;
    Announce();
    return true;
  }

  // Returns whether anything has happened.
  bool Spin(Lock& lock) {
    const uint64_t seen = events_;
    lock.unlock();
    SpinUntil([&] { return events_ != seen; });
    lock.lock();
    return events_ != seen;
  }

  void Announce() {
    ++events_;
    changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<uint64_t> events_ = 0;
  const int size_;
  bool is_ending_ = false;
  int threads_ = 1;
  std::vector<Loop*> loops_;
  std::list<Worker> workers_;  // Last, so that they end first.
};

}  // namespace

void EarliestError::NoteError(uint64_t number, absl::Status status) {
  const std::lock_guard lock(mutex_);
  if (any_ && number_ < number) return;
  number_ = number;
  status_ = std::move(status);
  any_ = true;
}

int AvailableJobs() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return kMaxJobs;
  return std::clamp(CPU_COUNT(&allowed), 1, kMaxJobs);
}

int JobsForSize(uint64_t bytes, int jobs) {
  constexpr uint64_t kBytesPerJob = 128 << 10;
  return std::min<uint64_t>(jobs, 1 + bytes / kBytesPerJob);
}

absl::Status WithThreadPool(int jobs, absl::FunctionRef<absl::Status()> work) {
  if (Pool::current != nullptr) return work();
  Pool pool(jobs);
  return work();
}

int PoolJobs() { return Pool::current != nullptr ? Pool::current->size() : 1; }

absl::Status TryParallelFor(size_t count, int jobs, FallibleTask task) {
  Loop loop = {task, count, static_cast<int>(std::min<size_t>(count, jobs))};
  if (loop.seats <= 1) {
    loop.Work(0);
    return loop.error.status();
  }
  return WithThreadPool(jobs, [&] {
    Pool::current->Run(loop);
    return loop.error.status();
  });
}

void ParallelFor(size_t count, int jobs, Task task) {
  TryParallelFor(count, jobs, [&](size_t index, int worker) {
    task(index, worker);
    return absl::OkStatus();
  }).IgnoreError();
}

absl::Status TryForEachSlice(
    size_t count, size_t most, int jobs,
    absl::FunctionRef<absl::Status(size_t begin, size_t end)> visit) {
  return TryParallelFor(
      (count + most - 1) / most, jobs, [&](size_t slice, int) {
        return visit(slice * most, std::min(count, (slice + 1) * most));
      });
}

void ForEachSlice(size_t count, size_t most, int jobs,
                  absl::FunctionRef<void(size_t begin, size_t end)> visit) {
  TryForEachSlice(count, most, jobs, [&](size_t begin, size_t end) {
    visit(begin, end);
    return absl::OkStatus();
  }).IgnoreError();
}

void RunTogether(int jobs, absl::FunctionRef<void()> first,
                 absl::FunctionRef<void()> second) {
  ParallelFor(2, jobs,
              [&](size_t task, int) { task == 0 ? first() : second(); });
}

absl::Status ParallelPipeline(size_t count, int jobs, FallibleTask produce,
                              FallibleTask consume, int depth) {
  std::atomic<size_t> next = 0;
  std::atomic<size_t> turn = 0;
  absl::Status error;  // Only used by the thread whose turn it is.
  std::atomic<bool> has_thrown = false;  // Then no turn comes.
  const auto wake = [] {
    if (Pool::current != nullptr) Pool::current->Wake();
  };
  ParallelFor(std::min<size_t>(count, jobs), jobs, [&](size_t, int worker) {
    absl::Cleanup on_throw = [&] {
      has_thrown = true;
      wake();
    };
    struct Product {
      size_t index;
      int slot;
      absl::Status status;
    };
    std::queue<Product> waiting;
    const auto is_due = [&] {
      return !waiting.empty() && turn == waiting.front().index;
    };
    while (!has_thrown) {
      if (is_due()) {
        const Product& due = waiting.front();
        error.Update(due.status);
        if (error.ok()) error = consume(due.index, due.slot);
        if (!error.ok()) next = count;
        waiting.pop();
        ++turn;
        wake();
      } else if (const size_t index =
                     std::cmp_less(waiting.size(), depth) ? next++ : count;
                 index < count) {
        // The first slot is the likeliest to be in the cache.
        const int slot =
            worker * depth +
            (waiting.empty() ? 0 : (waiting.back().slot + 1) % depth);
        waiting.push({index, slot, produce(index, slot)});
      } else if (!waiting.empty()) {
        Pool::current->HelpUntil([&] { return is_due() || has_thrown; });
      } else {
        break;
      }
    }
    std::move(on_throw).Cancel();
  });
  return error;
}

}  // namespace afdo
