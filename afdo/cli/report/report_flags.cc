#include "afdo/cli/report/report_flags.h"

#include <csignal>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "afdo/analysis/loaded_profile.h"
#include "afdo/base/status_macros.h"
#include "afdo/io/output_file.h"

namespace afdo {

OptionGroup OutputOptions(ReportFlags& flags) {
  return {
      "Output",
      {{{"top"},
        "N",
        "List N entries of each ranking, or all for 0. The default is 20.",
        SetInteger(flags.top, 0, SIZE_MAX)},
       {{"json"}, "", "Print JSON; see docs/json.md.", SetSwitch(flags.json)},
       {{"html"},
        "FILE",
        "Also write an interactive page that works offline.",
        SetText(flags.html)},
       {{"no-demangle"},
        "",
        "Print names as the profile has them.",
        SetSwitch(flags.no_demangle)},
       JobsOption(flags.jobs)}};
}

int RunReportProgram(Command command, int argc, char** argv, ProgramBody body) {
  // If the parent ignores it, a closed pipe would be reported as an error.
  std::signal(SIGPIPE, SIG_DFL);
  return RunProgram(std::move(command), argc, argv, kTrouble, body);
}

absl::Status Export(const std::string& path,
                    absl::FunctionRef<absl::Status(ByteSink&)> write) {
  std::error_code unknown;
  if (path != kStandardStream &&
      std::filesystem::is_regular_file(path, unknown) &&
      LoadAnyProfile(path).ok()) {
    return absl::FailedPreconditionError(absl::StrCat(
        path, " is a profile, and will not be replaced by a report"));
  }
  AFDO_ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> file,
                        OutputFile::Create(path));
  AFDO_RETURN_IF_ERROR(write(*file));
  return file->Commit();
}

}  // namespace afdo
