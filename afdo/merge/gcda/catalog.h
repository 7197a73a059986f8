#ifndef AFDO_MERGE_GCDA_CATALOG_H_
#define AFDO_MERGE_GCDA_CATALOG_H_

#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "afdo/io/input.h"
#include "afdo/merge/merge_input.h"
#include "gcov_model/gcda/gcda_file.h"

namespace afdo {

// Which inputs have which .gcda files. A file on disk costs one bit for each
// input; pipes and streams are held in memory.
class GcdaCatalog {
 public:
  // One input's copy of one file. A stream has a copy for each run.
  struct Source {
    size_t file;
    size_t input;
    absl::string_view held;  // Empty if the copy is on disk.
    // For a streamed copy, which has no summary: its run's hottest arc.
    Count run_max = 0;
  };

  // `inputs` must outlive this.
  explicit GcdaCatalog(std::vector<MergeInput>& inputs) : inputs_(inputs) {}

  // Looks into each input that is used, but not into an `output` inside one.
  absl::Status Build(const MergeOptions& options, const std::string& output);

  // Forgets the files that only inputs which were left out have.
  void Prune();

  // Whether the inputs are trees and streams, and not lone files.
  bool is_tree() const { return is_tree_; }
  size_t size() const { return files_.size(); }
  // Relative, and rising with `file`. Lone files have the empty path.
  const std::string& PathOf(size_t file) const { return files_[file].path; }

  // The copies in inputs that are used: all of them, or one.
  std::vector<Source> SourcesOf(size_t file) const;
  void AppendSources(size_t file, size_t input,
                     std::vector<Source>& sources) const;

  // For messages.
  std::string NameOf(const Source& source) const;
  // `digest`, if any, is given the bytes of a copy on disk.
  absl::Status Read(const Source& source, GcdaFile& file,
                    Digest* digest = nullptr) const;

 private:
  struct File {
    std::string path;
    std::vector<bool> on_disk;  // For each input.
    std::vector<Source> held;   // In order of input.
  };

  absl::Status AddDirectory(size_t input, const std::string& output);
  absl::Status AddFile(size_t input, bool describe);
  absl::Status AddStream(size_t input, absl::string_view bytes);
  File& FileAt(const std::string& path);
  absl::Status CheckLoneFiles();

  std::vector<MergeInput>& inputs_;
  std::vector<File> files_;
  std::deque<std::string> held_;
  bool is_tree_ = false;

  std::mutex mutex_;  // For Build().
  std::map<std::string, File> found_;
};

}  // namespace afdo

#endif  // AFDO_MERGE_GCDA_CATALOG_H_
