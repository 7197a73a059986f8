#include "afdo/io/output_tree.h"

#include <fcntl.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <ranges>
#include <set>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/io/directory.h"
#include "afdo/io/path.h"
#include "afdo/io/permissions.h"
#include "afdo/io/tree_journal.h"

namespace afdo {
namespace {

namespace fs = std::filesystem;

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
  tree->destination_ = RealPath(path);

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

std::string OutputTree::PathOf(const Entry& entry) const {
  return entry.path == "." ? path_ : JoinPath(path_, entry.path);
}

absl::Status OutputTree::Error(const Entry& entry,
                               absl::string_view action) const {
  return FileError(PathOf(entry), action);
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
  const std::string beside = TemporaryNameIn(DirectoryOf(destination_));
  staging_ = old_root_.valid() ? TemporaryNameIn(destination_) : beside;
  removal_.emplace([this, first = staging_, beside] {
    Remove(first);
    Remove(beside);
  });
  if (mkdir(staging_.c_str(), 0777) != 0) return FileError(path_, "create");
  // It stays inside a mount point, or a directory with a read-only parent.
  if (rename(staging_.c_str(), beside.c_str()) == 0) staging_ = beside;
  staging_root_ = OpenDirectory(staging_);
  if (!staging_root_.valid()) return FileError(path_, "create");
  for (const Entry& entry : directories_) {
    if (entry.path != "." &&
        mkdirat(staging_root_.get(), entry.path.c_str(), 0777) != 0) {
      return Error(entry, "create");
    }
    if (!entry.old.has_value()) continue;
    const FileDescriptor directory =
        OpenDirectory(entry.path, staging_root_.get());
    if (!directory.valid()) return Error(entry, "create");
    AFDO_ASSIGN_OR_RETURN(
        const bool same,
        CopyPermissions(PathOf(entry), *entry.old, directory.get()));
    directories_match_ &= same;
  }
  return absl::OkStatus();
}

absl::Status OutputTree::Write(size_t index, absl::string_view bytes) {
  Entry& entry = files_[index];
  entry.written = true;
  const int file =
      openat(staging_root_.get(), entry.path.c_str(),
             O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, entry.old ? 0600 : 0666);
  if (file < 0) return Error(entry, "create");
  const absl::Status permitted =
      entry.old.has_value()
          ? CopyPermissions(PathOf(entry), *entry.old, file).status()
          : absl::OkStatus();
  const bool written = WriteFully(file, bytes);
  // NFS reports a full disk only when a descriptor is closed.
  return close(file) == 0 && written ? permitted : Error(entry, "write");
}

absl::Status OutputTree::MakeDurable() {
  durable_ = true;
  return syncfs(staging_root_.get()) == 0 ? absl::OkStatus()
                                          : FileError(path_, "write");
}

// Swapping would take other files with it, strand the user's shell, and take
// directories from their owners.
bool OutputTree::CanBeSwapped() const {
  if (!directories_match_) return false;
  const std::optional<FileIdentity> here = IdentityOf(".");
  absl::flat_hash_set<std::string> ours;
  for (const Entry& entry : directories_) {
    if (entry.old.has_value() && IdentityOf(*entry.old) == here) return false;
    ours.insert(JoinPath(destination_, entry.path));
  }
  for (const Entry& entry : files_) {
    if (entry.written) ours.insert(JoinPath(destination_, entry.path));
  }
  std::error_code error;
  for (fs::recursive_directory_iterator it(destination_, error), end;
       !error && it != end; it.increment(error)) {
    if (!ours.contains(it->path().native())) return false;
  }
  return !error;
}

absl::Status OutputTree::MoveOneByOne() const {
  std::vector<TreeChange> changes;
  for (const Entry& entry : directories_) {
    if (!entry.old.has_value())
      changes.push_back({TreeChange::kNewDirectory, entry.path});
  }
  for (const Entry& entry : files_) {
    if (!entry.written) continue;
    changes.push_back(
        {entry.old ? TreeChange::kReplacedFile : TreeChange::kNewFile,
         entry.path});
  }
  return ChangeTree(path_, staging_, changes, durable_);
}

absl::Status OutputTree::Commit() {
  if (!old_root_.valid()) {
    if (rename(staging_.c_str(), destination_.c_str()) != 0)
      return FileError(path_, "create");
  } else if (!CanBeSwapped() ||
             renameat2(AT_FDCWD, staging_.c_str(), AT_FDCWD,
                       destination_.c_str(), RENAME_EXCHANGE) != 0) {
    AFDO_RETURN_IF_ERROR(MoveOneByOne());
  }
  // The output is in place, so a failure here must not fail the run.
  if (durable_) syncfs(staging_root_.get());
  return absl::OkStatus();
}

// Goes by name, which after a swap is the old tree's. Removes only the files
// that this tree has, and allocates nothing. Threads that are still writing may
// add files meanwhile, so it tries several times.
void OutputTree::Remove(const std::string& staging) const {
  constexpr int kMostTries = 16;
  const FileDescriptor root = OpenDirectory(staging);
  for (int tries = 0; tries < kMostTries; ++tries) {
    if (rmdir(staging.c_str()) == 0 || errno != ENOTEMPTY) return;
    for (const Entry& entry : files_)
      unlinkat(root.get(), entry.path.c_str(), 0);
    for (const Entry& entry : std::views::reverse(directories_))
      unlinkat(root.get(), entry.path.c_str(), AT_REMOVEDIR);
  }
}

}  // namespace afdo
