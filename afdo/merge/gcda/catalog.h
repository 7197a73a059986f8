#ifndef AFDO_MERGE_GCDA_CATALOG_H_
#define AFDO_MERGE_GCDA_CATALOG_H_

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "afdo/inputs/input_set.h"
#include "gcov_model/gcda/gcda_file.h"

namespace afdo {

// Which inputs have which .gcda files. A file on disk costs one bit for each
// input; pipes and streams are held in memory.
class GcdaCatalog {
 public:
  // One input's copy of one file. A stream has a copy for each run.
  struct Copy {
    size_t file;
    size_t input;
    absl::string_view held;  // Empty if the copy is on disk.
    // For a streamed copy, which has no summary: its run's hottest arc.
    Count run_max = 0;
  };

  // `inputs` must outlive this.
  explicit GcdaCatalog(InputSet& inputs)
      : set_(inputs), inputs_(inputs.reports) {}

  // Looks into each input that is used.
  absl::Status Build(const MergeOptions& options);

  // Forgets the files that only inputs which were left out have.
  void Prune();

  // Whether the inputs are trees and streams, and not lone files.
  bool is_tree() const { return is_tree_; }
  size_t size() const { return files_.size(); }
  // Relative, and rising with `file`. Lone files have the empty path.
  const std::string& PathOf(size_t file) const { return files_[file].path; }

  // The copies in inputs that are used: all of them, or one.
  std::vector<Copy> CopiesOf(size_t file) const;
  void AppendCopies(size_t file, size_t input, std::vector<Copy>& copies) const;

  // For messages.
  std::string NameOf(const Copy& copy) const;
  // `digest`, if any, is given the bytes of a copy on disk.
  absl::Status Read(const Copy& copy, GcdaFile& file,
                    Digest* digest = nullptr) const;

 private:
  struct File {
    std::string path;
    std::vector<bool> on_disk;  // For each input.
    std::vector<Copy> held;     // In order of input.
  };

  absl::Status AddInput(size_t input);
  absl::Status AddStream(size_t input, absl::string_view bytes);
  File& FileAt(absl::string_view path);
  absl::Status CheckLoneFiles();

  InputSet& set_;
  std::vector<InputReport>& inputs_;
  std::vector<File> files_;
  bool is_tree_ = false;

  std::mutex mutex_;  // For Build().
  std::map<std::string, File, std::less<>> found_;
};

}  // namespace afdo

#endif  // AFDO_MERGE_GCDA_CATALOG_H_
