#ifndef AFDO_CLI_DIFF_DIFF_COMMAND_H_
#define AFDO_CLI_DIFF_DIFF_COMMAND_H_

#include <optional>

#include "absl/status/statusor.h"
#include "afdo/cli/report/report_flags.h"

namespace afdo {

struct DiffFlags : ReportFlags {
  bool Accepts(double overlap) const {
    return overlap >= min_overlap.value_or(0);
  }

  std::optional<double> min_overlap;
  bool ignore_files = false;
};

Command DiffCommand(DiffFlags& flags);

absl::StatusOr<int> RunDiff(const DiffFlags& flags);

}  // namespace afdo

#endif  // AFDO_CLI_DIFF_DIFF_COMMAND_H_
