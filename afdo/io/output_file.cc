#include "afdo/io/output_file.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/file.h>
#include <sys/vfs.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <filesystem>
#include <tuple>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "afdo/base/status_macros.h"
#include "afdo/io/output_tree.h"

namespace afdo {
namespace {

namespace fs = std::filesystem;

// A signal handler can only find these through a global.
std::array<std::atomic<const char*>, 8> temporary_names;

void SwapTemporaryName(const char* from, const char* to) {
  for (std::atomic<const char*>& slot : temporary_names) {
    const char* expected = from;
    if (slot.compare_exchange_strong(expected, to)) return;
  }
}

fs::path DirectoryOf(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

bool IsInProc(const fs::path& path) {
  struct statfs system;
  return statfs(DirectoryOf(path).c_str(), &system) == 0 &&
         system.f_type == PROC_SUPER_MAGIC;
}

// Stops in /proc, where a link such as /dev/stdout's stands for an open file.
// The last link may point to a file that does not exist yet.
fs::path FollowSymlinks(fs::path path) {
  constexpr int kMostLinks = 40;
  for (int i = 0; i < kMostLinks && !IsInProc(path); ++i) {
    std::error_code not_a_link;
    const fs::path target = fs::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / target;
  }
  return path;
}

}  // namespace

std::string TemporaryNameBeside(const std::string& path) {
  return DirectoryOf(path) / absl::StrCat(kTemporaryPrefix, gettid(), ".",
                                          absl::GetCurrentTimeNanos());
}

void CopyPermissions(const struct stat& old, int descriptor) {
  // Users may set a group that they are in, but only root an owner.
  std::ignore = fchown(descriptor, -1, old.st_gid);
  std::ignore =
      fchmod(descriptor, old.st_mode & (S_ISDIR(old.st_mode) ? 07777 : 0777));
  std::ignore = fchown(descriptor, old.st_uid, -1);
}

absl::StatusOr<std::unique_ptr<OutputFile>> OutputFile::Create(
    const std::string& path, Digest* digest) {
  std::unique_ptr<OutputFile> output(new OutputFile(path, digest));
  AFDO_RETURN_IF_ERROR(output->Open());
  return output;
}

OutputFile::~OutputFile() {
  if (temporary_.empty()) return;
  unlink(temporary_.c_str());
  SwapTemporaryName(temporary_.c_str(), nullptr);
}

absl::Status OutputFile::Open() {
  const fs::path destination = FollowSymlinks(path_);
  struct stat old;
  int descriptor = STDOUT_FILENO;
  if (path_ == kStandardStream) {
    path_ = "standard output";
    file_ = FileDescriptor(dup(descriptor));
  } else if (IsInProc(destination) &&
             absl::SimpleAtoi(destination.filename().string(), &descriptor)) {
    // Reopening would lose the shell's offset and its choice to append.
    file_ = FileDescriptor(dup(descriptor));
  } else if (const bool exists = stat(path_.c_str(), &old) == 0;
             exists ? S_ISREG(old.st_mode) : errno == ENOENT) {
    destination_ = destination;
    return OpenReplacement(exists ? &old : nullptr);
  } else {
    file_ = FileDescriptor(open(path_.c_str(), O_WRONLY | O_CLOEXEC));
  }
  return file_.valid() ? absl::OkStatus() : FileError(path_, "write");
}

absl::Status OutputFile::OpenReplacement(const struct stat* old) {
  if (old != nullptr && access(destination_.c_str(), W_OK) != 0) {
    return FileError(path_, "write");
  }
  const mode_t mode = old != nullptr ? 0600 : 0666;
  file_ = FileDescriptor(open(DirectoryOf(destination_).c_str(),
                              O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
  // A nameless file can only be given a name through /proc.
  if (!file_.valid() || access("/proc/self/fd", F_OK) != 0) {
    temporary_ = TemporaryNameBeside(destination_);
    SwapTemporaryName(nullptr, temporary_.c_str());
    file_ = FileDescriptor(open(temporary_.c_str(),
                                O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode));
  }
  if (!file_.valid()) return FileError(path_, "create");
  if (old != nullptr) CopyPermissions(*old, file_.get());
  return absl::OkStatus();
}

absl::Status OutputFile::Write(absl::string_view bytes) {
  if (digest_ != nullptr) digest_->Add(bytes);
  return WriteFully(file_.get(), bytes) ? absl::OkStatus()
                                        : FileError(path_, "write");
}

absl::Status OutputFile::Commit(bool durable) {
  if (destination_.empty()) return absl::OkStatus();
  // NFS reports a full disk only when a descriptor is closed.
  if ((durable && fsync(file_.get()) != 0) || close(dup(file_.get())) != 0) {
    return FileError(path_, "write");
  }
  if (temporary_.empty()) {
    const std::string nameless = absl::StrCat("/proc/self/fd/", file_.get());
    const auto link_as = [&](const std::string& name) {
      return linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, name.c_str(),
                    AT_SYMLINK_FOLLOW) == 0;
    };
    // A link cannot replace a file; that takes a second name for an instant.
    if (!link_as(destination_)) {
      temporary_ = TemporaryNameBeside(destination_);
      SwapTemporaryName(nullptr, temporary_.c_str());
      if (!link_as(temporary_)) return FileError(path_, "create");
    }
  }
  if (!temporary_.empty() &&
      rename(temporary_.c_str(), destination_.c_str()) != 0) {
    return FileError(path_, "replace");
  }
  if (durable) {
    // The output is in place, so a failure here must not be called a failed
    // run: repeating that would count its inputs twice.
    const FileDescriptor directory(
        open(DirectoryOf(destination_).c_str(), O_RDONLY | O_CLOEXEC));
    fsync(directory.get());
  }
  return absl::OkStatus();
}

absl::StatusOr<FileDescriptor> LockForUpdate(const std::string& path) {
  // A byte that no file has: readers are not held up, and neither is a script
  // that runs us under flock(1).
  struct flock far_byte = {.l_type = F_WRLCK,
                           .l_whence = SEEK_SET,
                           .l_start = off_t{1} << 62,
                           .l_len = 1};
  while (true) {
    struct stat status;
    if (path == kStandardStream || stat(path.c_str(), &status) != 0)
      return FileDescriptor();
    const bool directory = S_ISDIR(status.st_mode);
    if (!directory && !S_ISREG(status.st_mode)) return FileDescriptor();
    FileDescriptor file(
        open(path.c_str(), (directory ? O_RDONLY : O_RDWR) | O_CLOEXEC));
    if (!file.valid()) return FileError(path, "write");
    if (TEMP_FAILURE_RETRY(
            directory ? flock(file.get(), LOCK_EX)
                      : fcntl(file.get(), F_OFD_SETLKW, &far_byte)) != 0 ||
        fstat(file.get(), &status) != 0) {
      return FileError(path, "lock");
    }
    // Whoever held the lock may have replaced the file meanwhile.
    if (IdentityOf(path) == IdentityOf(status)) return file;
  }
}

void RemoveTemporaryFiles() {
  for (const std::atomic<const char*>& slot : temporary_names) {
    if (const char* name = slot.load(); name != nullptr) unlink(name);
  }
  OutputTree::RemoveStaged();
}

}  // namespace afdo
