#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/cli/common/input_flags.h"
#include "afdo/cli/common/recording_flags.h"
#include "afdo/cli/merge/merge_command.h"
#include "afdo/cli/merge/peers.h"
#include "afdo/inputs/input_list.h"
#include "afdo/inputs/path_date.h"

namespace afdo {
namespace {

OptionGroup GeneralOptions(MergeFlags& flags) {
  return {
      "General",
      {{{"output_file", "output", "o"},
        "FILE",
        "Where to write, or - for standard output. A name that ends in .gz, "
        ".zst or .xz is compressed.",
        SetText(flags.request.output)},
       {{"manifest"},
        "FILE",
        "Also write a JSON record of the inputs, the options and the output.",
        SetText(flags.request.manifest)},
       JobsOption(flags.request.options.jobs),
       {{"quiet", "q"},
        "",
        "Print only warnings and errors.",
        SetSwitch(flags.quiet)},
       {{"verbose"},
        "",
        "List each adjustment that is made for the compiler.",
        SetSwitch(flags.verbose)}},
      /*recorded=*/false};
}

OptionGroup InputOptions(MergeFlags& flags) {
  return {
      "Inputs",
      {{{"weighted-input"},
        "W,FILE",
        "An input whose counts are multiplied by W, which may be fractional.",
        [&](absl::string_view text) {
          AFDO_ASSIGN_OR_RETURN(flags.request.inputs.emplace_back(),
                                ParseWeightedInput(text));
          return absl::OkStatus();
        }},
       InputListOption(flags.request.inputs)},
      /*recorded=*/false};
}

OptionGroup WeightOptions(MergeFlags& flags) {
  constexpr double kMostDays = 1e6;
  return {
      "Combining",
      {FailureModeOption(flags.request.options.failure_mode),
       {{"normalize"},
        "",
        "Take each argument's weight as its share of the output, however "
        "long it was sampled.",
        SetSwitch(flags.request.options.normalize)},
       {{"half-life"},
        "DAYS",
        "Halve an input's weight for every DAYS that it is older than the "
        "newest.",
        SetReal(flags.request.options.ageing.half_life_days, 1e-6, kMostDays)},
       {{"max-age"},
        "DAYS",
        "Leave out inputs more than DAYS older than the newest.",
        SetReal(flags.request.options.ageing.max_age_days, 0, kMostDays)},
       {{"as-of"},
        "DATE",
        "Count ages from this day, and leave out newer inputs.",
        [&](absl::string_view text) {
          flags.request.options.ageing.as_of =
              text.size() <= 10 ? DateInPath(text) : std::nullopt;
          if (flags.request.options.ageing.as_of) return absl::OkStatus();
          return absl::InvalidArgumentError(
              absl::StrCat("'", text, "' is not a date such as 2026-03-09"));
        }},
       {{"date-from"},
        "SOURCE",
        "Date an input by the last date, such as 2026-03-09, in its path "
        "(path, the default), or by "
        "its modification time (mtime).",
        [&](absl::string_view text) {
          AFDO_ASSIGN_OR_RETURN(flags.request.options.ageing.date_from_mtime,
                                ParseChoice(text, {"path", "mtime"}));
          return absl::OkStatus();
        }},
       {{"allow-empty"},
        "",
        "Write the output even if it has no samples.",
        SetSwitch(flags.request.allow_empty)}}};
}

OptionGroup GateOptions(MergeRequest& request) {
  return {"Gates, which fail before anything is written",
          {{{"max-skipped"},
            "PERCENT",
            "Skip bad inputs, but fail if they are more of the inputs than "
            "this.",
            SetPercent(request.max_skipped_percent)},
           {{"max-loss"},
            "PERCENT",
            "Fail if shaping removes more of the samples than this.",
            SetPercent(request.max_loss_percent)}}};
}

}  // namespace

Command MergeCommand(MergeFlags& flags) {
  Command command = {
      .name = "afdo_merge",
      .arguments = "-o OUTPUT [OPTION]... INPUT...",
      .summary =
          "Merges compiler profiles into one, exactly and reproducibly. An "
          "INPUT is a profile or a recording of perf, "
          "perhaps gzip, zstd or xz compressed, a directory of profiles, a "
          "tree of "
          ".gcda files, or - for "
          "standard input. "
          "@FILE stands for the arguments in FILE. Options take one dash or "
          "two, and - or _.",
      .groups = {GeneralOptions(flags), InputOptions(flags),
                 RecordingFlags(flags.request.options.recordings.programs,
                                flags.request.options.recordings.choice.event),
                 WeightOptions(flags), GateOptions(flags.request)},
      .examples =
          {{"Make a profile from recordings of perf",
            "afdo_merge --program server -o release.afdo host*.data"},
           {"Merge two profiles", "afdo_merge -o merged.gcov a.gcov b.gcov"},
           {"Add to a running total",
            "afdo_merge --verbatim -o total.gcov total.gcov today.gcov"},
           {"Merge a directory for GCC 16",
            "afdo_merge --gcc 16 -o merged.gcov hosts/"},
           {"Merge trees of instrumented profiles",
            "afdo_merge -o merged/ run1/ run2/ run3/"},
           {"Merge the runs of a Clang or Rust program",
            "afdo_merge -o app.profdata *.profraw"},
           {"Blend field and benchmark data 75:25",
            "afdo_merge -o release.gcov --normalize \\\n"
            "      --weighted-input=75,field/ --weighted-input=25,bench/"}},
      .add_operand =
          [&flags, first = true](absl::string_view path) mutable {
            // The peers' scripts start with a subcommand.
            if (std::exchange(first, false) && IsSubcommand(path)) {
              flags.subcommand = std::string(path);
            } else {
              flags.request.inputs.push_back({.path = std::string(path)});
            }
            return absl::OkStatus();
          },
      .respell = RespellGcovTool,
  };
  AddFormatOptions(flags.request, command);
  AddShapingOptions(flags.request, command);
  for (const auto peer :
       {ProfileMergerOptions, LlvmProfdataOptions, GcovToolOptions})
    command.groups.push_back(peer(flags));
  AddCreateGcovOptions(flags, command);
  return command;
}

}  // namespace afdo
