#ifndef AFDO_IO_FILE_H_
#define AFDO_IO_FILE_H_

#include <sys/stat.h>
#include <unistd.h>

#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace afdo {

// The path that stands for standard input or output.
inline constexpr absl::string_view kStandardStream = "-";

// Owns a file descriptor, if it is not negative.
class FileDescriptor {
 public:
  explicit FileDescriptor(int descriptor = -1) : descriptor_(descriptor) {}
  FileDescriptor(FileDescriptor&& other) noexcept
      : descriptor_(std::exchange(other.descriptor_, -1)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~FileDescriptor() {
    if (valid()) close(descriptor_);
  }

  bool valid() const { return descriptor_ >= 0; }
  int get() const { return descriptor_; }

 private:
  int descriptor_;
};

// Equal for two paths to one file.
using FileIdentity = std::pair<dev_t, ino_t>;

inline FileIdentity IdentityOf(const struct stat& status) {
  return {status.st_dev, status.st_ino};
}

// Follows symlinks. Empty if there is no such file.
std::optional<FileIdentity> IdentityOf(const std::string& path);

// "PATH: cannot ACTION: " and the text of errno.
absl::Status FileError(absl::string_view path, absl::string_view action);

// Writes all of `bytes`, or returns false with errno set.
bool WriteFully(int descriptor, absl::string_view bytes);

}  // namespace afdo

#endif  // AFDO_IO_FILE_H_
