#include "afdo/io/tree_journal.h"

#include <fcntl.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "afdo/base/status_macros.h"
#include "afdo/io/directory.h"
#include "afdo/io/input.h"
#include "afdo/io/output_file.h"
#include "afdo/io/path.h"
#include "afdo/io/permissions.h"
#include "afdo/io/temporary.h"

namespace afdo {
namespace {

namespace fs = std::filesystem;

// The copy can take the file's place again.
absl::Status KeepCopy(const std::string& path, const std::string& copy) {
  std::error_code error;
  if (!fs::copy_file(path, copy, error)) {
    return absl::ErrnoToStatus(error.value(),
                               path + ": cannot keep the old file");
  }
  fs::last_write_time(copy, fs::last_write_time(path, error), error);
  const FileDescriptor file(open(copy.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat old;
  if (!file.valid() || stat(path.c_str(), &old) != 0)
    return FileError(path, "keep the old file");
  return CopyPermissions(path, old, file.get()).status();
}

// The journal holds each change as its kind, its path and a NUL. The file that
// change N replaces is kept as N in a hidden directory.
class Journal {
 public:
  Journal(const std::string& tree, std::vector<TreeChange> changes)
      : tree_(tree),
        path_(JoinPath(tree, kJournalName)),
        old_files_(JoinPath(tree, absl::StrCat(kTemporaryPrefix, "old"))),
        changes_(std::move(changes)) {}

  absl::Status Apply(const std::string& from, bool durable) const {
    if (mkdir(old_files_.c_str(), 0777) != 0) return FileError(tree_, "write");
    absl::Status status = Begin(durable);
    if (status.ok()) {
      status = MakeChanges(from);
      if (status.ok()) status = End(durable);
      // What cannot be undone now is left to the next run.
      if (!status.ok() && !Undo().ok()) return status;
    }
    RemoveOldFiles();
    return status;
  }

  absl::Status Recover() {
    if (IdentityOf(path_).has_value()) {
      AFDO_RETURN_IF_ERROR(Load());
      AFDO_RETURN_IF_ERROR(Undo());
    }
    RemoveOldFiles();
    return absl::OkStatus();
  }

 private:
  std::string PathOf(size_t index) const {
    return JoinPath(tree_, changes_[index].path);
  }
  std::string OldFileOf(size_t index) const {
    return absl::StrCat(old_files_, "/", index);
  }

  absl::Status Sync() const {
    const FileDescriptor tree(open(tree_.c_str(), O_RDONLY | O_CLOEXEC));
    return syncfs(tree.get()) == 0 ? absl::OkStatus()
                                   : FileError(tree_, "write");
  }

  absl::Status Begin(bool durable) const {
    std::string text;
    for (size_t i = 0; i < changes_.size(); ++i) {
      text += static_cast<char>(changes_[i].kind);
      text += changes_[i].path + '\0';
      if (changes_[i].kind != TreeChange::kReplacedFile) continue;
      if (link(PathOf(i).c_str(), OldFileOf(i).c_str()) == 0) continue;
      // Not every file system has links.
      AFDO_RETURN_IF_ERROR(KeepCopy(PathOf(i), OldFileOf(i)));
    }
    if (durable) AFDO_RETURN_IF_ERROR(Sync());
    AFDO_ASSIGN_OR_RETURN(const auto journal, OutputFile::Create(path_));
    AFDO_RETURN_IF_ERROR(journal->Write(text));
    return journal->Commit(durable);
  }

  absl::Status MakeChanges(const std::string& from) const {
    for (size_t i = 0; i < changes_.size(); ++i) {
      const std::string path = PathOf(i);
      if (changes_[i].kind == TreeChange::kNewDirectory) {
        if (mkdir(path.c_str(), 0777) != 0) return FileError(path, "create");
      } else if (rename(JoinPath(from, changes_[i].path).c_str(),
                        path.c_str()) != 0) {
        return FileError(path, "replace");
      }
    }
    return absl::OkStatus();
  }

  absl::Status End(bool durable) const {
    if (durable) AFDO_RETURN_IF_ERROR(Sync());
    return unlink(path_.c_str()) == 0 ? absl::OkStatus()
                                      : FileError(path_, "remove");
  }

  // Right at any point of MakeChanges(), or of an earlier Undo().
  absl::Status Undo() const {
    for (size_t i = changes_.size(); i-- > 0;) {
      const std::string path = PathOf(i);
      if (changes_[i].kind == TreeChange::kNewDirectory) {
        rmdir(path.c_str());  // Stays if it has gained other files.
      } else if ((changes_[i].kind == TreeChange::kNewFile
                      ? unlink(path.c_str())
                      : rename(OldFileOf(i).c_str(), path.c_str())) != 0 &&
                 errno != ENOENT && errno != EISDIR) {
        return FileError(path, "undo an unfinished merge");
      }
    }
    return End(/*durable=*/true);
  }

  absl::Status CannotUndo(absl::string_view changed) const {
    return absl::FailedPreconditionError(absl::StrCat(
        tree_, ": a merge into it was cut off, and cannot be undone because ",
        changed, " has changed since; remove ", path_,
        " to accept that only some files hold that merge's counts"));
  }

  absl::Status Load() {
    // It outlives the journal, unless someone has tidied it away.
    if (!IsDirectory(old_files_)) return CannotUndo(old_files_);
    AFDO_ASSIGN_OR_RETURN(const std::string text, ReadFile(path_));
    std::error_code missing;
    const fs::file_time_type begun = fs::last_write_time(path_, missing);
    const std::string root = RealPath(tree_);
    for (const absl::string_view entry :
         absl::StrSplit(text, absl::ByChar('\0'), absl::SkipEmpty())) {
      const auto kind = static_cast<TreeChange::Kind>(entry[0]);
      changes_.push_back({kind, std::string(entry.substr(1))});
      const std::string path = JoinPath(root, changes_.back().path);
      // An old file may be dated ahead, by another machine's clock.
      const fs::file_time_type old =
          fs::last_write_time(OldFileOf(changes_.size() - 1), missing);
      const fs::file_time_type now = fs::last_write_time(path, missing);
      const bool newer = now > begun && now != old;
      const bool untouched =
          kind == TreeChange::kNewDirectory ||
          (!newer && (kind == TreeChange::kNewFile ||
                      (kind == TreeChange::kReplacedFile && !missing)));
      // A link or a `..` could lead out of the tree.
      if (!untouched || RealPath(path) != path)
        return CannotUndo(changes_.back().path);
    }
    return absl::OkStatus();
  }

  void RemoveOldFiles() const {
    std::error_code ignored;
    fs::remove_all(old_files_, ignored);
  }

  const std::string& tree_;
  const std::string path_;
  const std::string old_files_;
  std::vector<TreeChange> changes_;
};

}  // namespace

absl::Status ChangeTree(const std::string& tree, const std::string& from,
                        const std::vector<TreeChange>& changes, bool durable) {
  return Journal(tree, changes).Apply(from, durable);
}

absl::Status UndoUnfinishedChanges(const std::string& tree) {
  return Journal(tree, {}).Recover();
}

}  // namespace afdo
