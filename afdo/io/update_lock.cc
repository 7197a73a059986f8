#include "afdo/io/update_lock.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/statfs.h>

#include <filesystem>
#include <functional>
#include <optional>

#include "absl/time/clock.h"
#include "afdo/io/path.h"

namespace afdo {
namespace {

// No file is this long, so no reader locks it.
constexpr off_t kFarByte = off_t{1} << 62;

// Returns -1 on failure. F_OFD_GETLK returns the kind of lock in the way.
int Request(const FileDescriptor& file, int command, int16_t kind, off_t byte) {
  struct flock range = {
      .l_type = kind, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
  return TEMP_FAILURE_RETRY(fcntl(file.get(), command, &range)) == 0
             ? range.l_type
             : -1;
}

FileDescriptor LockFile(const std::string& path) {
  FileDescriptor file(open(path.c_str(), O_RDWR | O_CLOEXEC));
  if (!file.valid() || Request(file, F_OFD_SETLKW, F_WRLCK, kFarByte) >= 0)
    return file;
  return FileDescriptor();
}

// A directory cannot be opened for writing, so it only takes shared locks. The
// owner is whoever takes one and then sees no other.
FileDescriptor LockDirectory(const std::string& path, off_t byte) {
  constexpr int64_t kLongestWaitNanos = 10'000'000;
  FileDescriptor directory(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!directory.valid()) return directory;
  while (Request(directory, F_OFD_SETLKW, F_RDLCK, byte) >= 0) {
    const int other = Request(directory, F_OFD_GETLK, F_WRLCK, byte);
    if (other == F_UNLCK) return directory;
    if (other < 0 || Request(directory, F_OFD_SETLK, F_UNLCK, byte) < 0) break;
    // Uneven, so that two who met do not meet again.
    absl::SleepFor(absl::Nanoseconds(absl::GetCurrentTimeNanos() % 1009 *
                                     kLongestWaitNanos / 1009));
  }
  return FileDescriptor();
}

// What does not exist yet is locked by its name, as a byte of its directory.
FileDescriptor LockName(const std::string& path) {
  const std::filesystem::path place = RealPath(path);
  return LockDirectory(
      place.parent_path(),
      static_cast<off_t>(std::hash<std::string>()(place.filename()) %
                         kFarByte));
}

}  // namespace

absl::StatusOr<FileDescriptor> LockForUpdate(const std::string& path) {
  if (path == kStandardStream) return FileDescriptor();
  while (true) {
    struct stat status;
    const bool exists = stat(path.c_str(), &status) == 0;
    if (exists && !S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode))
      return FileDescriptor();
    FileDescriptor lock = !exists ? LockName(path)
                          : S_ISDIR(status.st_mode)
                              ? LockDirectory(path, kFarByte)
                              : LockFile(path);
    if (!lock.valid() || fstat(lock.get(), &status) != 0)
      return FileError(path, "lock");
    // Whoever held the lock may have created or replaced it meanwhile.
    const std::optional<FileIdentity> now = IdentityOf(path);
    if (exists ? now == IdentityOf(status) : !now.has_value()) return lock;
  }
}

bool PipePredates(const std::string& input, const std::string& path) {
  const bool standard = input == kStandardStream;
  if (!standard && !input.starts_with("/dev/") && !input.starts_with("/proc/"))
    return false;
  struct statfs system;
  struct stat pipe;
  struct stat file;
  if ((standard ? fstatfs(STDIN_FILENO, &system) | fstat(STDIN_FILENO, &pipe)
                : statfs(input.c_str(), &system) |
                      stat(input.c_str(), &pipe)) != 0 ||
      system.f_type != PIPEFS_MAGIC || stat(path.c_str(), &file) != 0 ||
      !S_ISREG(file.st_mode))
    return false;
  // Until it is read, a pipe's access time is when it was made. A time still to
  // come is by another machine's clock.
  const absl::Time changed = absl::TimeFromTimespec(file.st_ctim);
  return changed > absl::TimeFromTimespec(pipe.st_atim) &&
         changed <= absl::Now();
}

}  // namespace afdo
