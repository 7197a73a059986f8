#ifndef AFDO_BASE_SPIN_H_
#define AFDO_BASE_SPIN_H_

#include <thread>

// Threads here wait for microseconds. Sleeping costs far more, above all in a
// virtual machine, where the woken thread is often queued behind its waker.

namespace afdo {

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

#endif  // AFDO_BASE_SPIN_H_
