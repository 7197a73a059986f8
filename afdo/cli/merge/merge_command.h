#ifndef AFDO_CLI_MERGE_MERGE_COMMAND_H_
#define AFDO_CLI_MERGE_MERGE_COMMAND_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afdo/cli/common/console.h"
#include "afdo/cli/common/options.h"
#include "afdo/driver/merge.h"

namespace afdo {

struct MergeFlags {
  MergeRequest request;
  bool quiet = false;
  bool verbose = false;
  // What only the peers' command lines have.
  std::string program;  // The name that we were called by.
  std::string subcommand;
  std::vector<Weight> weights;  // For the inputs in turn.
};

// afdo_merge's options, which fill in `flags`.
Command MergeCommand(MergeFlags& flags);

// In format_flags.cc. `name` is a value of --format.
absl::Status ChooseFormat(absl::string_view name, FormatOptions& format);
absl::Status ChooseCompiler(Compiler compiler, FormatOptions& format);
void AddFormatOptions(MergeRequest& request, Command& command);

// In shaping_flags.cc.
OptionSetter AddPattern(NamePatterns& patterns);
void AddShapingOptions(MergeRequest& request, Command& command);

// Makes the request, and prints its report. Returns the exit status.
absl::StatusOr<int> RunMerge(MergeFlags& flags, const GivenOptions& options,
                             Console& console);

}  // namespace afdo

#endif  // AFDO_CLI_MERGE_MERGE_COMMAND_H_
