#include "afdo/cli/report/report_flags.h"

#include <csignal>

#include "absl/strings/ascii.h"

namespace afdo {

OptionGroup OutputOptions(ReportFlags& flags) {
  return {
      "Output",
      {{{"top"},
        "N",
        "List N entries of each ranking, or all for 0. The default is 20, or "
        "as many as fit in 8 KB.",
        SetInteger(flags.top, 0, SIZE_MAX)},
       {{"quiet", "q"},
        "",
        "Print only a gate's verdict, and warnings and errors.",
        SetSwitch(flags.quiet)},
       {{"full-names"},
        "",
        "Shorten no name, and wrap no line.",
        SetSwitch(flags.full_names)},
       {{"share-of"},
        "TEXT",
        "Also give the share of the functions with TEXT in their name, inlined "
        "or not, as the page's search does.",
        [&](absl::string_view text) {
          return SetText(flags.share_of)(absl::StripAsciiWhitespace(text));
        }},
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

absl::Status PrintReport(const ReportFlags& flags,
                         absl::FunctionRef<void(size_t, Screen&)> draw) {
  if (!flags.top)
    return Screen::PrintBriefly(flags.full_names, flags.limit(), draw);
  Screen screen(flags.full_names);
  draw(flags.limit(), screen);
  return screen.Flush();
}

int RunReportProgram(Command command, int argc, char** argv, ProgramBody body) {
  // If the parent ignores it, a closed pipe would be reported as an error.
  std::signal(SIGPIPE, SIG_DFL);
  return RunProgram(std::move(command), argc, argv, kTrouble, body);
}

}  // namespace afdo
