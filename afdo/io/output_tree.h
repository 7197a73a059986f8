#ifndef AFDO_IO_OUTPUT_TREE_H_
#define AFDO_IO_OUTPUT_TREE_H_

#include <sys/stat.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "afdo/io/file.h"
#include "afdo/io/temporary.h"

namespace afdo {

// Files under a directory that all appear on Commit(), or not at all. Until
// then they are in a hidden directory. They replace files of the same names,
// whose permissions they keep, and all else in the directory stays.
//
// A directory that is new, or holds nothing else and whose owners can be kept,
// appears in one step. Any other is changed file by file, under a journal: see
// tree_journal.h.
class OutputTree {
 public:
  // `files` are relative paths with no `.` or `..`. A symlink on the way to one
  // is an error, so nothing is written outside the directory.
  static absl::StatusOr<std::unique_ptr<OutputTree>> Create(
      const std::string& path, const std::vector<std::string>& files);

  bool existed() const { return old_root_.valid(); }

  // At most once for each index into `files`, from any thread. A file that is
  // not written stays as it was.
  absl::Status Write(size_t index, absl::string_view bytes);

  // Puts the new bytes on the disk, and has Commit() do so for the new names.
  absl::Status MakeDurable();

  absl::Status Commit();

 private:
  struct Entry {
    std::string path;
    std::optional<struct stat> old;  // What it replaces.
    bool written = false;
  };

  explicit OutputTree(std::string path) : path_(std::move(path)) {}

  absl::Status Inspect(Entry& entry, mode_t type) const;
  absl::Status Stage();
  std::string PathOf(const Entry& entry) const;
  absl::Status Error(const Entry& entry, absl::string_view action) const;
  bool CanBeSwapped() const;
  absl::Status MoveOneByOne() const;
  void Remove(const std::string& staging) const;

  std::string path_;
  std::string destination_;         // Absolute, and after symlinks.
  FileDescriptor old_root_;         // If the destination exists.
  std::vector<Entry> directories_;  // Parents first, from "." on.
  std::vector<Entry> files_;
  std::string staging_;
  FileDescriptor staging_root_;
  bool directories_match_ = true;  // In their permissions, old and staged.
  bool durable_ = false;
  std::optional<ScopedRemoval> removal_;
};

}  // namespace afdo

#endif  // AFDO_IO_OUTPUT_TREE_H_
