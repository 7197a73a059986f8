#ifndef AFDO_IO_TREE_JOURNAL_H_
#define AFDO_IO_TREE_JOURNAL_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

// Changes many files of a directory as one. The old files are kept aside, and
// a journal lists the changes for as long as only some of them are made. The
// caller holds LockForUpdate() on the directory.

namespace afdo {

// A directory with a file of this name is not fit to be read.
inline constexpr absl::string_view kJournalName = ".afdo_merge-journal";

struct TreeChange {
  enum Kind : char { kNewDirectory = 'd', kNewFile = 'f', kReplacedFile = 'r' };

  Kind kind;
  std::string path;  // Relative.
};

// Makes the changes to `tree` in order, taking the files from the directory
// `from`. After a failure they are undone. With `durable`, a power cut is no
// worse than a kill.
absl::Status ChangeTree(const std::string& tree, const std::string& from,
                        const std::vector<TreeChange>& changes, bool durable);

// Undoes the changes of a process that died in ChangeTree(), if any. Refuses if
// something else has changed one of the files since.
absl::Status UndoUnfinishedChanges(const std::string& tree);

}  // namespace afdo

#endif  // AFDO_IO_TREE_JOURNAL_H_
