#include <unistd.h>

#include "afdo/cli/report/screen.h"
#include "afdo/io/file.h"

namespace afdo {

absl::Status WriteStandardOutput(absl::string_view bytes) {
  return WriteFully(STDOUT_FILENO, bytes)
             ? absl::OkStatus()
             : FileError("standard output", "write");
}

void StandardOutput::Add(absl::string_view text) {
  constexpr size_t kFull = 128 << 10;
  pending_.append(text.data(), text.size());
  if (pending_.size() >= kFull && !held_) Flush().IgnoreError();
}

absl::Status StandardOutput::Flush() {
  if (status_.ok()) status_ = WriteStandardOutput(pending_);
  pending_.clear();
  return status_;
}

}  // namespace afdo
