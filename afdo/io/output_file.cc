#include "afdo/io/output_file.h"

#include <fcntl.h>

#include <cerrno>
#include <filesystem>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/io/path.h"
#include "afdo/io/permissions.h"

namespace afdo {

absl::StatusOr<std::unique_ptr<OutputFile>> OutputFile::Create(
    const std::string& path, Digest* digest) {
  std::unique_ptr<OutputFile> output(new OutputFile(path, digest));
  AFDO_RETURN_IF_ERROR(output->Open());
  return output;
}

void OutputFile::ChooseTemporaryName() {
  temporary_ = TemporaryNameIn(DirectoryOf(destination_));
  removal_.emplace([this] { unlink(temporary_.c_str()); });
}

absl::Status OutputFile::Open() {
  const std::filesystem::path destination = FollowSymlinks(path_);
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
    ChooseTemporaryName();
    file_ = FileDescriptor(open(temporary_.c_str(),
                                O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode));
  }
  if (!file_.valid()) return FileError(path_, "create");
  if (old == nullptr) return absl::OkStatus();
  return CopyPermissions(path_, *old, file_.get()).status();
}

absl::Status OutputFile::Write(absl::string_view bytes) {
  if (digest_ != nullptr) digest_->Add(bytes);
  if (destination_.empty()) return Store(bytes);
  // The kernel takes aligned blocks a third faster.
  constexpr size_t kBlockSize = 128 << 10;
  if (!held_.empty()) {
    const size_t size = std::min(bytes.size(), kBlockSize - held_.size());
    held_.append(bytes.data(), size);
    bytes.remove_prefix(size);
    if (held_.size() == kBlockSize) AFDO_RETURN_IF_ERROR(Finish());
  }
  const size_t whole = bytes.size() / kBlockSize * kBlockSize;
  held_.append(bytes.data() + whole, bytes.size() - whole);
  return Store(bytes.substr(0, whole));
}

absl::Status OutputFile::Finish() {
  absl::Status status = Store(held_);
  held_.clear();
  return status;
}

absl::Status OutputFile::Store(absl::string_view bytes) {
  return WriteFully(file_.get(), bytes) ? absl::OkStatus()
                                        : FileError(path_, "write");
}

absl::Status OutputFile::Commit(bool durable) {
  if (destination_.empty()) return absl::OkStatus();
  AFDO_RETURN_IF_ERROR(Finish());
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
      ChooseTemporaryName();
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

}  // namespace afdo
