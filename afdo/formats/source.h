#ifndef AFDO_FORMATS_SOURCE_H_
#define AFDO_FORMATS_SOURCE_H_

#include <sys/stat.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "afdo/formats/format.h"
#include "afdo/formats/gcda/gcda_tree.h"
#include "afdo/io/directory.h"
#include "afdo/io/input.h"
#include "gcov_model/name_pool.h"
#include "gcov_model/recording.h"

namespace afdo {

// What the sources of one job share. It must outlive them.
struct SourceContext {
  bool digests = false;  // Find each file's size and SHA-256.
  std::string output;    // It is no part of a directory that it lies in.
  NamePool paths;        // Trees mostly hold the same ones.
};

// An argument that has been looked at once. Nothing later looks at its name or
// its magic again. A file is closed meanwhile, since there may be very many.
class Source {
 public:
  Source() = default;
  // Never fails: a source that cannot be read says why when it is. Of a
  // directory, `others` gets all that is not part of its tree.
  static Source Of(std::string path, SourceContext& context,
                   DirectoryListing* others = nullptr);

  // Of() leaves a pipe unopened, since its writer may wait for us to read
  // another. This waits for its first bytes.
  void IdentifyPipe();

  const std::string& path() const { return path_; }
  const absl::Status& fault() const { return fault_; }
  // Empty for a pipe that is yet to be opened, and for what is no profile.
  std::optional<Format> format() const { return format_; }
  std::optional<Kind> kind() const;
  bool is_recording() const { return format_ && IsRecording(*format_); }
  // Empty if there is no such file.
  std::optional<FileIdentity> identity() const { return identity_; }
  bool is_directory() const { return is_directory_; }
  // Whether objects or notes lie beside a tree's files.
  bool is_build_directory() const { return is_build_directory_; }
  // For one of IntoRuns(), the directory that holds them all.
  const std::string& run_of() const { return run_of_; }
  bool is_pipe() const { return is_pipe_; }
  bool is_compressed() const { return is_compressed_; }
  // Its content gives no sign of being or holding a profile.
  bool is_foreign() const { return is_foreign_; }
  // It has no content, which is also its fault.
  bool is_empty() const { return is_empty_; }

  // A tree's files in order of path, as ids in the context's `paths`.
  const std::vector<uint32_t>& files() const { return files_; }
  // Of a file as it is stored. A pipe's size, and the hash, come with reading.
  uint64_t size() const { return size_; }
  const std::string& sha256() const { return sha256_; }

  // The fault, or an error if the source is of another kind.
  absl::Status Expect(Kind wanted);

  // Opens the file for `read`, which takes it to its end. A pipe's bytes are
  // then gone, unless they are held.
  absl::Status Read(absl::FunctionRef<absl::Status(Input&)> read);
  // The same for a sampled profile.
  absl::Status ReadFunctions(const ReadTarget& target);
  // The same for a recording.
  absl::StatusOr<Recording> ReadRecording(const SampleChoice& choice);
  // Keeps all the bytes in memory, until Release().
  absl::StatusOr<absl::string_view> Hold();
  void Release() { open_.reset(); }

  // The trees of the runs that a directory holds, or else just the source.
  std::vector<Source> IntoRuns(int jobs) &&;

  // All the files of a source of the .gcda kind, but for a tree's empty ones.
  absl::StatusOr<GcdaTree> LoadTree(
      std::vector<std::string>* empty_files = nullptr);

 private:
  struct Opened {
    Digest digest;
    std::optional<Input> input;
    bool held = false;
  };

  absl::Status Look(DirectoryListing* others);
  absl::Status List(DirectoryListing* others);
  absl::Status Open(size_t piece_size, bool digest);
  absl::Status Identify(size_t piece_size);

  std::string path_;
  SourceContext* context_ = nullptr;
  absl::Status fault_;
  std::optional<Format> format_;
  std::optional<FileIdentity> identity_;
  bool is_directory_ = false;
  bool is_build_directory_ = false;
  std::string run_of_;
  bool is_pipe_ = false;
  bool is_compressed_ = false;
  bool is_foreign_ = false;
  bool is_empty_ = false;
  std::vector<uint32_t> files_;
  uint64_t size_ = 0;
  std::string sha256_;
  std::unique_ptr<Opened> open_;
};

}  // namespace afdo

#endif  // AFDO_FORMATS_SOURCE_H_
