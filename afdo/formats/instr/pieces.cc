#include "afdo/formats/instr/pieces.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <string>

#include "afdo/base/parallel.h"

namespace afdo::instr {

absl::Status ForEachPiece(
    int jobs,
    absl::FunctionRef<absl::StatusOr<absl::string_view>(int worker)> cut,
    absl::FunctionRef<absl::Status(absl::string_view piece, int worker)>
        parse) {
  std::atomic<int> workers = 0;
  Spinning<std::mutex> mutex;
  bool has_ended = false;
  size_t pieces = 0;
  size_t error_index = SIZE_MAX;
  absl::Status error;
  ParallelFor(jobs, jobs, [&](size_t, int worker) {
    ++workers;
    std::string copy;
    for (std::unique_lock lock(mutex); !has_ended;) {
      const size_t index = pieces++;
      const absl::StatusOr<absl::string_view> piece = cut(worker);
      absl::Status status = piece.status();
      if (!piece.ok() || piece->empty()) {
        has_ended = true;
      } else if (workers == 1) {
        // As when the others have inputs of their own.
        status = parse(*piece, worker);
      } else {
        copy.assign(piece->data(), piece->size());
        lock.unlock();
        status = parse(copy, worker);
        lock.lock();
      }
      if (status.ok() || index > error_index) continue;
      has_ended = true;
      error_index = index;
      error = std::move(status);
    }
  });
  return error;
}

int JobsForSize(uint64_t bytes, int jobs) {
  constexpr uint64_t kBytesPerJob = 256 << 10;
  return std::min<uint64_t>(jobs, 1 + bytes / kBytesPerJob);
}

}  // namespace afdo::instr
