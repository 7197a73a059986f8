#include "afdo/cli/diff/diff_command.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/cli/common/input_flags.h"
#include "afdo/cli/report/page.h"
#include "afdo/io/file.h"

namespace afdo {
namespace {

absl::Status CheckFlags(const DiffFlags& flags) {
  const char* const fault =
      flags.inputs.empty() ? "name at least two profiles to compare"
      : std::ranges::count(flags.inputs, kStandardStream, &MergeInput::path) > 1
          ? "standard input can be only one of the inputs"
      : !flags.html.empty() && flags.html == flags.save_renames
          ? "--html and --save-renames cannot share one output"
          : nullptr;
  return fault == nullptr ? absl::OkStatus()
                          : absl::InvalidArgumentError(fault);
}

CompareOptions OptionsOf(const DiffFlags& flags) {
  CompareOptions options = flags.compare;
  options.limit = flags.limit();
  options.jobs = flags.jobs;
  options.notes = flags.notes;
  options.recordings = flags.recordings;
  options.renamed_apart = !flags.json;  // Version 1 has them as new and gone.
  return options;
}

absl::Status WriteDiffPage(const DiffReport& report, const Comparison& shown) {
  const Side& before = shown.before;
  const Side& after = shown.after;
  const bool is_pair = report.fits.empty();
  Page page = {
      is_pair
          ? absl::StrCat(before.loaded.path, " → ", after.loaded.path)
          : absl::StrCat(after.loaded.path, " against ", before.loaded.path),
      {{before.loaded, before.overview, is_pair ? "Before" : "Others"},
       {after.loaded, after.overview, is_pair ? "After" : "Outlier"}},
      RenameFacts(report),
      report.fits,
      shown.renamed.All(),
      ReasonsOf(report)};
  page.facts.insert(
      page.facts.begin(),
      OverlapFact(is_pair ? shown.overlap : report.fits[0].overlap));
  if (!page.verdict.empty())
    page.verdict.insert(0, report.passed ? "Passed: " : "Failed: ");
  return WritePage(page, NamesOf(report.flags, shown), report.flags.html);
}

absl::Status CompareTwo(ComparedInputs& inputs, DiffReport& report,
                        std::vector<std::string>& warnings) {
  const DiffFlags& flags = report.flags;
  AFDO_ASSIGN_OR_RETURN(report.comparison, inputs.ComparePair());
  const Comparison& result = report.comparison;
  report.passed = flags.gates.Accept(result.overlap);
  for (const Side* side : {&result.before, &result.after})
    std::ranges::copy(side->loaded.warnings, std::back_inserter(warnings));
  if (flags.share_of.empty()) return absl::OkStatus();
  const auto share = [&](const Side& side) {
    return ShareOfMatches(side.loaded.profile, NamesOf(flags, result),
                          flags.share_of);
  };
  report.matching_shares = {share(result.before), share(result.after)};
  return absl::OkStatus();
}

absl::Status CompareMany(ComparedInputs& inputs, DiffReport& report,
                         std::vector<std::string>& warnings) {
  if (!report.flags.share_of.empty())
    return absl::InvalidArgumentError("--share-of needs a before and an after");
  OutlierFinder finder(inputs);
  AFDO_ASSIGN_OR_RETURN(report.fits, finder.Run());
  for (const InputFit& fit : report.fits) {
    std::ranges::copy(fit.warnings, std::back_inserter(warnings));
    report.passed &= report.flags.gates.Accept(fit.overlap);
  }
  AFDO_ASSIGN_OR_RETURN(report.comparison, finder.FindRenaming(report.fits));
  return absl::OkStatus();
}

absl::Status WriteFiles(ComparedInputs& inputs, const DiffReport& report) {
  const DiffFlags& flags = report.flags;
  const Comparison& result = report.comparison;
  if (!flags.save_renames.empty()) {
    if (const KindFacts& kind = FactsOf(result.after.loaded.kind);
        !kind.has_names) {
      return absl::InvalidArgumentError(absl::StrCat(
          kind.many, " hold no function names for --save-renames"));
    }
    AFDO_RETURN_IF_ERROR(Export(flags.save_renames, [&](ByteSink& file) {
      return file.Write(RenameFileOf(result.renamed, result.symbols()));
    }));
  }
  if (flags.html.empty()) return absl::OkStatus();
  if (report.fits.empty()) return WriteDiffPage(report, result);
  AFDO_ASSIGN_OR_RETURN(
      const Comparison worst,
      OutlierFinder(inputs).CompareWithOthers(report.fits[0].index));
  return WriteDiffPage(report, worst);
}

}  // namespace

Command DiffCommand(DiffFlags& flags) {
  return {
      .name = "afdo_diff",
      .arguments = "[OPTION]... INPUT...",
      .summary =
          "Compares profiles of one kind by shares. Two inputs are before and "
          "after, and a directory of profiles is then their sum. With more, or "
          "with one directory, it compares each profile with the sum of the "
          "others. Exits with 1 if a gate fails, and with 2 on an error.",
      .groups = {{"Inputs",
                  {InputListOption(flags.inputs),
                   FailureModeOption(flags.compare.failure_mode)}},
                 {"Gates, which each of many inputs must pass",
                  {{{"min-overlap"},
                    "X",
                    "Fail if the overlap by position, from 0 to 1, is lower.",
                    SetReal(flags.gates.by_position.least, 0, 1)},
                   {{"min-call-overlap"},
                    "X",
                    "Fail if the overlap of the call targets is lower.",
                    SetReal(flags.gates.by_call.least, 0, 1)}}},
                 {"Matching functions",
                  {{{"ignore-files"},
                    "",
                    "Match functions by name alone, as for builds in different "
                    "directories.",
                    SetSwitch(flags.compare.ignore_files)},
                   RenameFileOption(flags.compare.renames),
                   RenameOption(flags.compare.rename_rules),
                   {{"save-renames"},
                    "FILE",
                    "Write the functions that seem renamed, for --rename-file.",
                    SetText(flags.save_renames)}}},
                 RecordingFlags(flags.recordings.programs,
                                flags.recordings.choice.event),
                 OutputOptions(flags)},
      .examples = {{"See what changed", "afdo_diff last.afdo next.afdo"},
                   {"Stop a release whose profile has drifted",
                    "afdo_diff -q --min-overlap 0.8 --html drift.html "
                    "last.afdo next.afdo"},
                   {"Find the host that is unlike the rest",
                    "afdo_diff --failure-mode all hosts/"}},
      .add_operand = [&flags](absl::string_view path) {
        flags.inputs.push_back({.path = std::string(path)});
        return absl::OkStatus();
      }};
}

absl::StatusOr<int> RunDiff(const DiffFlags& flags, Console& console) {
  console.set_quiet(flags.quiet);
  AFDO_RETURN_IF_ERROR(CheckFlags(flags));
  AFDO_ASSIGN_OR_RETURN(ComparedInputs inputs,
                        ComparedInputs::Find(flags.inputs, OptionsOf(flags)));
  if (!inputs.ignored().empty())
    console.Note(DescribeIgnored(inputs.ignored()));
  // Never freed: the process is about to end, and freeing takes a while.
  static DiffReport& report = *new DiffReport{flags};
  std::vector<std::string> warnings;
  const absl::Status compared =
      (inputs.is_pair() ? CompareTwo : CompareMany)(inputs, report, warnings);
  std::ranges::copy_if(inputs.reports(), std::back_inserter(report.skipped),
                       &InputReport::failed);
  for (const InputReport& input : report.skipped)
    console.Warning("skipped " + input.left_out);
  for (const std::string& warning : warnings) console.Warning(warning);
  AFDO_RETURN_IF_ERROR(compared);
  AFDO_RETURN_IF_ERROR(WriteFiles(inputs, report));
  if (flags.html != kStandardStream && flags.save_renames != kStandardStream)
    AFDO_RETURN_IF_ERROR((flags.json ? PrintJson : PrintText)(report));
  return report.passed ? 0 : kGateFailed;
}

}  // namespace afdo
