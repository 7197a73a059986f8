#ifndef AFDO_SYMBOLIZE_PROGRAM_SET_H_
#define AFDO_SYMBOLIZE_PROGRAM_SET_H_

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afdo/binary/program.h"
#include "gcov_model/recording.h"

namespace afdo {

// What a recording holds of the programs.
struct Attribution {
  struct Part {
    const Program* program;
    Hits hits;  // By the addresses that the program was linked for.
    Count samples;
  };

  std::vector<Part> parts;
  std::vector<std::string> warnings;
  // Why there are no parts, if none of the programs was sampled in any build.
  absl::Status absence;
};

// The programs that recordings are to be of.
class ProgramSet {
 public:
  // A directory stands for the ELF files under it. With no paths, each
  // recording is taken to be of its command.
  static absl::StatusOr<std::unique_ptr<ProgramSet>> Of(
      const std::vector<std::string>& paths);

  // Errors have only the cause. Threads may call it together.
  absl::StatusOr<Attribution> Attribute(Recording& recording);

 private:
  struct File {
    std::string path;
    std::string real_path;
    std::string build_id;
    bool has_code;
    bool has_lines;
    bool is_named;  // And not only found in a directory.
  };

  ProgramSet() = default;

  static absl::StatusOr<File> Describe(const std::string& path, bool is_named);
  absl::Status AddDirectory(const std::string& path);
  std::string DescribeUnopened() const;
  absl::StatusOr<const Program*> Open(const File& file);
  absl::StatusOr<const File*> Match(const RecordedBinary& binary) const;
  absl::Status AddPart(const File& file, RecordedBinary& binary,
                       Attribution& result);
  absl::Status AttributeToCommand(Recording& recording, Attribution& result);
  absl::Status Absence(const Recording& recording, Attribution& result) const;

  bool uses_commands_ = false;
  std::vector<File> files_;  // Those with code, the better of a build first.
  std::multimap<std::string, std::string> debug_files_;  // By build ID.
  std::vector<std::string> unopened_;  // The errors of files in directories.
  std::mutex mutex_;
  std::map<std::string, absl::StatusOr<std::unique_ptr<Program>>> opened_;
};

}  // namespace afdo

#endif  // AFDO_SYMBOLIZE_PROGRAM_SET_H_
