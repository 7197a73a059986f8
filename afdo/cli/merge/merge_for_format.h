#ifndef AFDO_CLI_MERGE_MERGE_FOR_FORMAT_H_
#define AFDO_CLI_MERGE_MERGE_FOR_FORMAT_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afdo/cli/merge/format_flags.h"
#include "afdo/formats/writer.h"
#include "afdo/merge/merge_files.h"

namespace afdo {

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

#endif  // AFDO_CLI_MERGE_MERGE_FOR_FORMAT_H_
