#ifndef AFDO_FORMATS_GCDA_BUILD_H_
#define AFDO_FORMATS_GCDA_BUILD_H_

#include <deque>
#include <mutex>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "gcov_model/gcda/notes.h"

namespace afdo {

// "a.gcno" for "a.gcda", and the reverse.
std::string NotesPathOf(absl::string_view gcda_path);
std::string DataPathOf(absl::string_view gcno_path);

// Reads a .gcno file, or what a .gcda file tells of the same.
absl::StatusOr<ObjectNotes> LoadNotes(const std::string& path);

// The objects of one build, as the .gcno files under a directory describe them,
// or if it has none, the .gcda files. Each is read when it is first needed.
class GcdaBuild {
 public:
  struct Object {
    std::string path;  // Of its .gcda file, relative to the directory.
    std::string file;  // What the notes are from.
    ObjectNotes notes;
  };

  // Fails if the directory has no file that serves.
  static absl::StatusOr<GcdaBuild> Open(const std::string& directory,
                                        bool need_notes = false);

  const std::string& directory() const { return directory_; }

  // The object that a .gcda file from any build of the same source is of, or
  // null. It has the same name, and at least half of the file's functions. Of
  // several it has the most, and then the most of the end of `path`. Fails on a
  // tie, and if it is from another compiler. Threads may call this together.
  absl::StatusOr<const Object*> Find(absl::string_view path,
                                     const ObjectNotes& file) const;

 private:
  struct Entry {
    Object object;
    std::once_flag read;
    absl::Status status;
  };

  absl::StatusOr<const Object*> Load(size_t index) const;

  std::string directory_;
  mutable std::deque<Entry> entries_;
  // For each end of an unfolded path, the entries that have it.
  absl::flat_hash_map<std::string, std::vector<size_t>> by_end_;
};

}  // namespace afdo

#endif  // AFDO_FORMATS_GCDA_BUILD_H_
