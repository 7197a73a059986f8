#ifndef AFDO_CLI_MERGE_MERGE_FLAGS_H_
#define AFDO_CLI_MERGE_MERGE_FLAGS_H_

#include <string>
#include <vector>

#include "afdo/base/parallel.h"
#include "afdo/cli/common/options.h"
#include "afdo/cli/merge/format_flags.h"
#include "afdo/cli/merge/gcda_flags.h"
#include "afdo/cli/merge/shaping_flags.h"
#include "afdo/merge/merge_files.h"
#include "afdo/merge/merge_input.h"

namespace afdo {

// Titles of the option groups that apply to every kind of profile.
inline constexpr absl::string_view kGeneralGroup = "General";
inline constexpr absl::string_view kInputsGroup = "Inputs";
inline constexpr absl::string_view kWeightsGroup = "Combining";

struct MergeFlags {
  std::string output;
  std::string manifest;
  bool quiet = false;
  bool verbose = false;
  bool allow_empty = false;

  // Files, directories and the lines of lists, in the order given.
  std::vector<MergeInput> arguments;
  MergeOptions merge = {.jobs = AvailableJobs()};

  FormatFlags format;
  ShapeOptions shaping;
  GcdaFlags gcda;
};

// afdo_merge's options, which fill in `flags`.
Command MergeCommand(MergeFlags& flags);

}  // namespace afdo

#endif  // AFDO_CLI_MERGE_MERGE_FLAGS_H_
