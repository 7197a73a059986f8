#ifndef AFDO_IO_OUTPUT_FILE_H_
#define AFDO_IO_OUTPUT_FILE_H_

// Public: see docs/library.md.

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "afdo/io/byte_stream.h"
#include "afdo/io/digest.h"
#include "afdo/io/file.h"
#include "afdo/io/temporary.h"

namespace afdo {

// A file that appears whole, on Commit(), or not at all. Until then it has no
// name, so even SIGKILL leaves nothing behind. It replaces the file that a
// symlink points to, and keeps that file's permissions. Standard output ("-"),
// pipes and devices are written directly.
class OutputFile : public ByteSink {
 public:
  // `digest`, if any, is given the bytes as they are stored.
  static absl::StatusOr<std::unique_ptr<OutputFile>> Create(
      const std::string& path, Digest* digest = nullptr);

  absl::Status Write(absl::string_view bytes) override;
  absl::Status Finish() override;

  // With `durable`, the new bytes are on the disk before the old ones go, and
  // the new name before this returns.
  absl::Status Commit(bool durable = false);

 private:
  OutputFile(std::string path, Digest* digest)
      : path_(std::move(path)), digest_(digest) {}

  absl::Status Open();
  absl::Status OpenReplacement(const struct stat* old);
  void ChooseTemporaryName();
  absl::Status Store(absl::string_view bytes);

  std::string path_;
  Digest* digest_;
  FileDescriptor file_;
  std::string destination_;  // After symlinks. Empty if written directly.
  std::string temporary_;    // The name that the file has so far, if any.
  std::optional<ScopedRemoval> removal_;
  std::string held_;  // Less than a block.
};

}  // namespace afdo

#endif  // AFDO_IO_OUTPUT_FILE_H_
