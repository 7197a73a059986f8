#include "afdo/cli/merge/merge_command.h"

#include "afdo/base/status_macros.h"
#include "afdo/cli/merge/merge_job.h"
#include "afdo/cli/merge/sampled_command.h"

namespace afdo {

absl::StatusOr<int> RunMerge(const MergeFlags& flags,
                             const std::vector<GivenOption>& options,
                             Console& console) {
  console.set_quiet(flags.quiet);
  if (flags.output.empty())
    return absl::InvalidArgumentError("no output file; use -o FILE");
  if (flags.arguments.empty()) {
    return absl::InvalidArgumentError(
        "no input files; name the profiles to merge");
  }
  MergeJob job(flags, options, console);
  AFDO_RETURN_IF_ERROR(MergeSampled(job));
  return 0;
}

}  // namespace afdo
