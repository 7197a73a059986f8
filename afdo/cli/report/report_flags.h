#ifndef AFDO_CLI_REPORT_REPORT_FLAGS_H_
#define AFDO_CLI_REPORT_REPORT_FLAGS_H_

#include <cstddef>
#include <optional>
#include <string>

#include "afdo/base/parallel.h"
#include "afdo/cli/common/options.h"
#include "afdo/cli/common/program.h"
#include "afdo/cli/common/recording_flags.h"
#include "afdo/cli/report/screen.h"
#include "afdo/inputs/merge_input.h"

namespace afdo {

// Exit statuses, as diff and grep have them.
inline constexpr int kGateFailed = 1;
inline constexpr int kTrouble = 2;

// The options of both afdo_show and afdo_diff.
struct ReportFlags {
  size_t limit() const { return top == 0U ? SIZE_MAX : top.value_or(20); }

  std::optional<size_t> top;
  bool quiet = false;
  bool full_names = false;
  std::string share_of;
  bool json = false;
  bool no_demangle = false;
  std::string html;
  std::string notes;
  RecordingOptions recordings;
  int jobs = AvailableJobs();
};

OptionGroup OutputOptions(ReportFlags& flags);

// Prints what `draw` makes of lists as long as --top asks, or without that of
// lists short enough for a log.
absl::Status PrintReport(const ReportFlags& flags,
                         absl::FunctionRef<void(size_t length, Screen&)> draw);

// RunProgram() for a program whose output is often cut short by `head`.
int RunReportProgram(Command command, int argc, char** argv, ProgramBody body);

}  // namespace afdo

#endif  // AFDO_CLI_REPORT_REPORT_FLAGS_H_
