#ifndef AFDO_CLI_MERGE_FORMAT_FLAGS_H_
#define AFDO_CLI_MERGE_FORMAT_FLAGS_H_

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "afdo/cli/common/options.h"
#include "afdo/formats/writer.h"
#include "afdo/merge/merge_files.h"

// The options that choose a sampled output's format, and the merge into it.

namespace afdo {

struct FormatFlags {
  // From --format, and the options that stand for it. kGcov3 is any version.
  std::optional<Format> format;
  std::optional<Format> gcov_format;
  std::optional<int> gcc;
  bool verbatim = false;

  bool is_llvm = false;
  bool use_md5 = false;
  bool compress_sections = false;
  bool drop_symbol_list = false;
  bool partial = false;
  bool flow_sensitive = false;
};

void AddFormatOptions(FormatFlags& flags, Command& command);

// A merge's result, and how it is to be written.
struct Merged {
  Profile profile;
  WriteOptions write;
};

// Merges the inputs into a profile that the chosen format can hold. Fails
// before reading if the flags disagree. Adds to `warnings` what the user should
// know about the format.
absl::StatusOr<Merged> MergeForFormat(const FormatFlags& flags,
                                      std::vector<MergeInput>& inputs,
                                      const MergeOptions& options,
                                      std::vector<std::string>& warnings);

}  // namespace afdo

#endif  // AFDO_CLI_MERGE_FORMAT_FLAGS_H_
