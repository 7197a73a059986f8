#include "afdo/cli/merge/merge_command.h"

#include <algorithm>
#include <csignal>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "afdo/base/printable.h"
#include "afdo/base/status_macros.h"
#include "afdo/cli/common/input_flags.h"
#include "afdo/cli/merge/peers.h"
#include "afdo/cli/merge/progress.h"

namespace afdo {
namespace {

std::string Describe(const StepReport& step) {
  std::string text =
      absl::StrFormat("--%s removed %.4g%% of the samples", step.name,
                      100 * step.samples.removed_share());
  if (step.calls.removed() != 0)
    absl::StrAppendFormat(&text, " and %.4g%% of the calls",
                          100 * step.calls.removed_share());
  if (step.functions.before != step.functions.after) {
    absl::StrAppendFormat(&text, "; %d functions became %d",
                          Saturate(step.functions.before),
                          Saturate(step.functions.after));
  }
  return text;
}

// "f.part.0 -> f: dotted name folded".
std::string Describe(const Adjustment& change) {
  std::string text = DescribeSymbol(change.name, change.file);
  if (!change.new_name.empty())
    text += " -> " + DescribeSymbol(change.new_name, change.new_file);
  const HazardFacts& facts = FactsOf(change.hazard);
  return absl::StrCat(text, text.empty() ? "" : ": ", facts.subject, " ",
                      facts.remedy);
}

void PrintAdjustments(MergeReport& report, bool verbose,
                      const Console& console) {
  std::vector<Adjustment>& changes = report.shaping.adjustments;
  if (changes.empty()) return;
  std::vector<std::string> counts;
  for (const HazardFacts& facts : AllHazards()) {
    if (const size_t count =
            std::ranges::count(changes, facts.hazard, &Adjustment::hazard))
      counts.push_back(
          absl::StrCat(Plural(count, facts.subject), " ", facts.remedy));
  }
  console.Note(absl::StrCat("Adjusted for ", report.compilers, ": ",
                            absl::StrJoin(counts, ", "),
                            verbose ? "" : " (--verbose lists them)"));
  if (!verbose) return;
  std::ranges::sort(changes, {}, [](const Adjustment& one) {
    return std::tie(one.hazard, one.name, one.file);
  });
  for (const Adjustment& change : changes)
    console.Note("  " + Describe(change));
}

}  // namespace

absl::StatusOr<int> RunMerge(MergeFlags& flags, const GivenOptions& options,
                             Console& console) {
  console.set_quiet(flags.quiet);
  for (const auto translate : {TranslateCreateGcov, TranslateProfileMerger,
                               TranslateLlvmProfdata, TranslateGcovTool})
    AFDO_RETURN_IF_ERROR(translate(flags));
  MergeRequest& request = flags.request;
  request.given_options = options;
  if (request.max_skipped_percent && !options.contains("failure-mode"))
    request.options.failure_mode = FailureMode::kAll;
  std::optional<Progress> progress;
  request.on_start = [&](const auto& inputs, uint64_t bytes) {
    progress.emplace(inputs, bytes, console);
  };
  request.options.on_input_done = [&](size_t index) {
    progress->InputDone(index);
  };
  request.options.on_progress = [&](double done) { progress->PartDone(done); };
  // Until the exit, so that a merge that was committed never seems to fail.
  request.on_commit = [] {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, nullptr);
  };

  // Never freed: the process is about to end, and freeing takes a while.
  static MergeReport& report = *new MergeReport(Merge(request));
  progress.reset();
  if (!report.ignored.empty()) console.Note(DescribeIgnored(report.ignored));
  for (const std::string& warning : report.warnings) console.Warning(warning);
  for (const std::string& note : report.notes) console.Note(note);
  for (const StepReport& step : report.shaping.steps)
    console.Note(Describe(step));
  for (const std::string& line : report.shaping.advice) console.Note(line);
  PrintAdjustments(report, flags.verbose, console);
  for (const std::string& gate : report.passed_gates)
    console.Note("Passed: " + gate);
  AFDO_RETURN_IF_ERROR(report.status);
  console.Note(
      absl::StrCat("Merged data has ", report.output.functions, " functions"));
  return 0;
}

}  // namespace afdo
