#include "afdo/cli/diff/diff_command.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/cli/report/page.h"
#include "afdo/io/file.h"

namespace afdo {
namespace {

absl::Status WriteDiffPage(const DiffFlags& flags, const Comparison& result,
                           std::vector<InputFit> inputs = {}) {
  const Side& before = result.before;
  const Side& after = result.after;
  return WritePage(
      {absl::StrCat(before.loaded.path, " → ", after.loaded.path),
       {{before.loaded, before.overview}, {after.loaded, after.overview}},
       OverlapFacts(result.overlap),
       std::move(inputs)},
      NamesOf(flags, result), flags.html);
}

// Each of these returns the overlap that --min-overlap applies to.
absl::StatusOr<double> CompareTwo(const DiffFlags& flags,
                                  const CompareOptions& options,
                                  const Console& console) {
  std::array<LoadedProfile, 2> loaded;
  AFDO_RETURN_IF_ERROR(TryParallelFor(2, flags.jobs, [&](size_t i, int) {
    AFDO_ASSIGN_OR_RETURN(
        loaded[i],
        LoadAnyProfile(flags.inputs[i], {.jobs = flags.jobs,
                                         .notes = flags.notes,
                                         .recordings = flags.recordings}));
    return absl::OkStatus();
  }));
  for (const LoadedProfile& one : loaded) {
    for (const std::string& warning : one.warnings) console.Warning(warning);
  }
  // Never freed: the process is about to end, and freeing takes a while.
  static Comparison& result = *new Comparison;
  AFDO_ASSIGN_OR_RETURN(
      result, Compare(std::move(loaded[0]), std::move(loaded[1]), options));
  if (!flags.html.empty()) AFDO_RETURN_IF_ERROR(WriteDiffPage(flags, result));
  if (flags.html != kStandardStream)
    AFDO_RETURN_IF_ERROR(
        (flags.json ? PrintComparisonJson : PrintComparison)(flags, result));
  return result.overlap.by_position;
}

absl::StatusOr<double> CompareMany(const DiffFlags& flags,
                                   const CompareOptions& options,
                                   const Console& console) {
  OutlierFinder finder(flags.inputs, options);
  AFDO_ASSIGN_OR_RETURN(const std::vector<InputFit> fits, finder.Run());
  for (const InputFit& fit : fits) {
    for (const std::string& warning : fit.warnings) console.Warning(warning);
  }
  if (!flags.html.empty()) {
    AFDO_ASSIGN_OR_RETURN(const Comparison worst,
                          finder.CompareWithOthers(fits[0].index));
    AFDO_RETURN_IF_ERROR(WriteDiffPage(flags, worst, fits));
  }
  if (flags.html != kStandardStream)
    AFDO_RETURN_IF_ERROR(
        (flags.json ? PrintInputsJson : PrintInputs)(flags, fits));
  return fits[0].overlap.by_position;
}

}  // namespace

Names NamesOf(const DiffFlags& flags, const Comparison& result) {
  return {result.symbols(),
          !flags.no_demangle,
          {&result.after.loaded, &result.before.loaded}};
}

Command DiffCommand(DiffFlags& flags) {
  return {.name = "afdo_diff",
          .arguments = "[OPTION]... BEFORE AFTER [MORE]...",
          .summary =
              "Compares two profiles of one kind, or two directories of .gcda "
              "files, by shares. "
              "With more, it compares each with the sum of the others. "
              "Exits with 1 below --min-overlap, and with 2 on an error.",
          .groups = {{"Comparison",
                      {{{"min-overlap"},
                        "X",
                        "Fail if the overlap by position, from 0 to 1, is "
                        "lower. With more than "
                        "two inputs, that is the worst one's.",
                        SetReal(flags.min_overlap, 0, 1)},
                       {{"ignore-files"},
                        "",
                        "Match functions by name alone, as for builds in "
                        "different directories.",
                        SetSwitch(flags.ignore_files)}}},
                     RecordingFlags(flags.recordings.programs,
                                    flags.recordings.choice.event),
                     OutputOptions(flags)},
          .examples = {{"See what changed", "afdo_diff last.afdo next.afdo"},
                       {"Stop a release whose profile has drifted",
                        "afdo_diff --min-overlap 0.8 --html drift.html "
                        "last.afdo next.afdo"},
                       {"Find the host that is unlike the rest",
                        "afdo_diff hosts/*.afdo"}},
          .add_operand = AppendText(flags.inputs)};
}

absl::StatusOr<int> RunDiff(const DiffFlags& flags, const Console& console) {
  if (flags.inputs.size() < 2)
    return absl::InvalidArgumentError("name at least two profiles to compare");
  if (std::ranges::count(flags.inputs, kStandardStream) > 1)
    return absl::InvalidArgumentError(
        "standard input can be only one of the inputs");
  const CompareOptions options = {flags.limit(), flags.ignore_files, flags.jobs,
                                  flags.notes, flags.recordings};
  AFDO_ASSIGN_OR_RETURN(const double overlap,
                        (flags.inputs.size() == 2 ? CompareTwo : CompareMany)(
                            flags, options, console));
  return flags.Accepts(overlap) ? 0 : kGateFailed;
}

}  // namespace afdo
