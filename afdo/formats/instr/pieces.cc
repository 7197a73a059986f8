#include "afdo/formats/instr/pieces.h"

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
  std::mutex mutex;
  bool has_ended = false;
  size_t pieces = 0;
  EarliestError error;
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
      has_ended |= !status.ok();
      error.Note(index, std::move(status));
    }
  });
  return error.status();
}

}  // namespace afdo::instr
