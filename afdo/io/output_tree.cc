#include "afdo/io/output_tree.h"

#include <fcntl.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <ranges>
#include <set>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/io/directory.h"
#include "afdo/io/output_file.h"

namespace afdo {
namespace {

namespace fs = std::filesystem;

// A signal handler can only find the tree through a global.
std::atomic<const OutputTree*> staged_tree;

FileDescriptor OpenDirectory(const std::string& path, int from = AT_FDCWD) {
  return FileDescriptor(
      openat(from, path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

}  // namespace

absl::StatusOr<std::unique_ptr<OutputTree>> OutputTree::Create(
    const std::string& path, const std::vector<std::string>& files) {
  std::unique_ptr<OutputTree> tree(new OutputTree(path));
  tree->old_root_ = OpenDirectory(path);
  if (!tree->old_root_.valid() && errno != ENOENT)
    return FileError(path, "write a tree");
  std::error_code error;
  const fs::path destination =
      fs::weakly_canonical(fs::absolute(path, error), error);
  if (error) return absl::ErrnoToStatus(error.value(), path);
  tree->destination_ = (destination / "").parent_path();

  std::set<std::string> directories;
  for (const std::string& file : files) {
    tree->files_.push_back({file});
    for (size_t slash = 0; (slash = file.find('/', slash + 1)) < file.size();)
      directories.insert(file.substr(0, slash));
  }
  tree->directories_.push_back({"."});
  for (const std::string& directory : directories)
    tree->directories_.push_back({directory});
  for (Entry& entry : tree->directories_)
    AFDO_RETURN_IF_ERROR(tree->Inspect(entry, S_IFDIR));
  for (Entry& entry : tree->files_)
    AFDO_RETURN_IF_ERROR(tree->Inspect(entry, S_IFREG));
  AFDO_RETURN_IF_ERROR(tree->Stage());
  return tree;
}

OutputTree::~OutputTree() {
  if (!staging_root_.valid()) return;
  RemoveStaging();
  // A handler that has taken this tree is about to end the process.
  if (staged_tree.exchange(nullptr) == nullptr) pause();
}

absl::Status OutputTree::Error(const Entry& entry,
                               absl::string_view action) const {
  return FileError(entry.path == "." ? path_ : JoinPath(path_, entry.path),
                   action);
}

absl::Status OutputTree::Inspect(Entry& entry, mode_t type) const {
  if (!old_root_.valid()) return absl::OkStatus();
  const char* const path = entry.path.c_str();
  struct stat old;
  if (fstatat(old_root_.get(), path, &old, AT_SYMLINK_NOFOLLOW) != 0)
    return errno == ENOENT ? absl::OkStatus() : Error(entry, "write");
  if ((old.st_mode & S_IFMT) != type) {
    return absl::FailedPreconditionError(absl::StrCat(
        JoinPath(path_, entry.path), ": cannot write: it is ",
        S_ISLNK(old.st_mode)
            ? "a symbolic link, which could lead out of the output directory"
        : type == S_IFDIR ? "not a directory"
                          : "not a regular file"));
  }
  entry.old = old;
  return faccessat(old_root_.get(), path, W_OK, 0) == 0 ? absl::OkStatus()
                                                        : Error(entry, "write");
}

absl::Status OutputTree::Stage() {
  const std::string beside = TemporaryNameBeside(destination_);
  staging_ =
      old_root_.valid() ? TemporaryNameBeside(destination_ + "/.") : beside;
  if (mkdir(staging_.c_str(), 0777) != 0) return FileError(path_, "create");
  // It stays inside a mount point, or a directory with a read-only parent.
  if (rename(staging_.c_str(), beside.c_str()) == 0) staging_ = beside;
  staging_root_ = OpenDirectory(staging_);
  if (!staging_root_.valid()) return FileError(path_, "create");
  staged_tree = this;
  for (const Entry& entry : directories_) {
    if (entry.path != "." &&
        mkdirat(staging_root_.get(), entry.path.c_str(), 0777) != 0) {
      return Error(entry, "create");
    }
    if (!entry.old.has_value()) continue;
    CopyPermissions(*entry.old,
                    OpenDirectory(entry.path, staging_root_.get()).get());
  }
  return absl::OkStatus();
}

absl::Status OutputTree::Write(size_t index, absl::string_view bytes) const {
  const Entry& entry = files_[index];
  const int file =
      openat(staging_root_.get(), entry.path.c_str(),
             O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, entry.old ? 0600 : 0666);
  if (file < 0) return Error(entry, "create");
  if (entry.old.has_value()) CopyPermissions(*entry.old, file);
  const bool written = WriteFully(file, bytes);
  // NFS reports a full disk only when a descriptor is closed.
  return close(file) == 0 && written ? absl::OkStatus() : Error(entry, "write");
}

absl::Status OutputTree::MakeDurable() {
  durable_ = true;
  return syncfs(staging_root_.get()) == 0 ? absl::OkStatus()
                                          : FileError(path_, "write");
}

// Swapping would take other files with it, and strand the user's shell.
bool OutputTree::CanBeSwapped() const {
  const std::optional<FileIdentity> here = IdentityOf(".");
  absl::flat_hash_set<std::string> ours;
  for (const Entry& entry : directories_) {
    if (entry.old.has_value() && IdentityOf(*entry.old) == here) return false;
    ours.insert(JoinPath(destination_, entry.path));
  }
  for (const Entry& entry : files_)
    ours.insert(JoinPath(destination_, entry.path));
  std::error_code error;
  for (fs::recursive_directory_iterator it(destination_, error), end;
       !error && it != end; it.increment(error)) {
    if (!ours.contains(it->path().native())) return false;
  }
  return !error;
}

absl::Status OutputTree::MoveOneByOne() const {
  const int from = staging_root_.get();
  const int to = old_root_.get();
  // An exchange can be undone, but NFS has only the plain rename.
  const auto exchange = [&](const Entry& entry) {
    return entry.old.has_value() &&
           renameat2(from, entry.path.c_str(), to, entry.path.c_str(),
                     RENAME_EXCHANGE) == 0;
  };
  absl::Status status;
  size_t moved = 0;
  for (const Entry& entry : directories_) {
    if (!entry.old.has_value() && mkdirat(to, entry.path.c_str(), 0777) != 0)
      status.Update(Error(entry, "create"));
  }
  while (status.ok() && moved < files_.size()) {
    const char* const path = files_[moved].path.c_str();
    if (exchange(files_[moved]) || renameat(from, path, to, path) == 0) {
      ++moved;
    } else {
      status = Error(files_[moved], "replace");
    }
  }
  if (status.ok()) return status;
  while (moved-- > 0) {
    if (!exchange(files_[moved]) && !files_[moved].old.has_value())
      unlinkat(to, files_[moved].path.c_str(), 0);
  }
  for (const Entry& entry : std::views::reverse(directories_)) {
    if (!entry.old.has_value()) unlinkat(to, entry.path.c_str(), AT_REMOVEDIR);
  }
  return status;
}

absl::Status OutputTree::Commit() {
  // Once it is in place, the tree is not the signal handler's to remove.
  if (staged_tree.exchange(nullptr) == nullptr) pause();
  absl::Status status;
  if (!old_root_.valid()) {
    if (rename(staging_.c_str(), destination_.c_str()) == 0) {
      staging_root_ = FileDescriptor();
      return status;
    }
    status = FileError(path_, "create");
  } else if (CanBeSwapped() &&
             renameat2(AT_FDCWD, staging_.c_str(), AT_FDCWD,
                       destination_.c_str(), RENAME_EXCHANGE) == 0) {
    std::swap(old_root_, staging_root_);
  } else {
    status = MoveOneByOne();
  }
  // The output is in place, so a failure here must not fail the run.
  if (durable_) syncfs(old_root_.get());
  staged_tree = this;
  return status;
}

// Removes only the names that this tree has, and allocates nothing. Threads
// that are still writing may add files meanwhile, so it tries several times.
void OutputTree::RemoveStaging() const {
  constexpr int kMostTries = 16;
  for (int tries = 0; tries < kMostTries; ++tries) {
    for (const Entry& entry : files_)
      unlinkat(staging_root_.get(), entry.path.c_str(), 0);
    for (const Entry& entry : std::views::reverse(directories_))
      unlinkat(staging_root_.get(), entry.path.c_str(), AT_REMOVEDIR);
    if (rmdir(staging_.c_str()) == 0 || errno != ENOTEMPTY) return;
  }
}

void OutputTree::RemoveStaged() {
  if (const OutputTree* tree = staged_tree.exchange(nullptr))
    tree->RemoveStaging();
}

}  // namespace afdo
