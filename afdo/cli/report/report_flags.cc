#include "afdo/cli/report/report_flags.h"

#include <csignal>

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
       {{"notes"},
        "DIR",
        "Name the functions of .gcda files by the .gcno files under DIR, and "
        "not by those beside them.",
        SetText(flags.notes)},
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

}  // namespace afdo
