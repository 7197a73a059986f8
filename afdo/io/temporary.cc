#include "afdo/io/temporary.h"

#include <unistd.h>

#include <array>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

namespace afdo {
namespace {

// A signal handler can only find these through a global.
std::array<std::atomic<const std::function<void()>*>, 8> removals;

}  // namespace

std::string TemporaryNameIn(const std::string& directory) {
  return absl::StrCat(directory, "/", kTemporaryPrefix, gettid(), ".",
                      absl::GetCurrentTimeNanos());
}

ScopedRemoval::ScopedRemoval(std::function<void()> remove)
    : remove_(std::move(remove)) {
  for (auto& slot : removals) {
    const std::function<void()>* vacant = nullptr;
    if (!slot.compare_exchange_strong(vacant, &remove_)) continue;
    slot_ = &slot;
    return;
  }
}

ScopedRemoval::~ScopedRemoval() {
  remove_();
  // A handler that has taken this one is about to end the process.
  if (slot_ != nullptr && slot_->exchange(nullptr) != &remove_) pause();
}

void RemoveTemporaryFiles() {
  for (auto& slot : removals) {
    if (const auto* remove = slot.exchange(nullptr)) (*remove)();
  }
}

}  // namespace afdo
