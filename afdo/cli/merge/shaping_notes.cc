#include "afdo/cli/merge/shaping_notes.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace afdo {
namespace {

std::string DescribeStep(const StepReport& step) {
  std::string text =
      absl::StrFormat("--%s removed %.4g%% of the samples", step.name,
                      100 * step.samples.removed_share());
  if (step.calls.removed() != 0) {
    absl::StrAppendFormat(&text, " and %.4g%% of the calls",
                          100 * step.calls.removed_share());
  }
  if (step.functions.before != step.functions.after) {
    absl::StrAppendFormat(&text, "; %d functions became %d",
                          Saturate(step.functions.before),
                          Saturate(step.functions.after));
  }
  return text;
}

}  // namespace

void PrintShapeReport(ShapeReport& report, absl::string_view compilers,
                      bool verbose, const Console& console) {
  for (const StepReport& step : report.steps) console.Note(DescribeStep(step));
  if (report.adjustments.empty()) return;
  console.Note(absl::StrCat("Adjusted for ", compilers, ": ",
                            CountByHazard(report.adjustments),
                            verbose ? "" : " (--verbose lists them)"));
  if (!verbose) return;
  SortAdjustments(report.adjustments);
  for (const Adjustment& adjustment : report.adjustments)
    console.Note("  " + Describe(adjustment));
}

}  // namespace afdo
