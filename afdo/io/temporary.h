#ifndef AFDO_IO_TEMPORARY_H_
#define AFDO_IO_TEMPORARY_H_

#include <atomic>
#include <functional>
#include <string>

#include "absl/strings/string_view.h"

// The hidden names that outputs have while they are written, and their removal.

namespace afdo {

inline constexpr absl::string_view kTemporaryPrefix = ".afdo_merge.";

// A new name in `directory`.
std::string TemporaryNameIn(const std::string& directory);

// Calls `remove` when it is destroyed, or from RemoveTemporaryFiles() if the
// process ends first. So `remove` may only make system calls.
class ScopedRemoval {
 public:
  explicit ScopedRemoval(std::function<void()> remove);
  ScopedRemoval(const ScopedRemoval&) = delete;
  ScopedRemoval& operator=(const ScopedRemoval&) = delete;
  ~ScopedRemoval();

 private:
  std::function<void()> remove_;
  std::atomic<const std::function<void()>*>* slot_ = nullptr;
};

// For a signal handler, which must then end the process.
void RemoveTemporaryFiles();

}  // namespace afdo

#endif  // AFDO_IO_TEMPORARY_H_
