#include <algorithm>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "afdo/base/printable.h"
#include "afdo/cli/diff/diff_command.h"

namespace afdo {
namespace {

// "0.8944, is below --min-overlap 0.9", with digits enough to show it.
std::string Against(double overlap, const OverlapGate& gate) {
  const bool passes = overlap >= *gate.least;
  int digits = 4;
  for (double shown = 0;
       passes && digits < 12 &&
       absl::SimpleAtod(OverlapText(overlap, digits), &shown) &&
       shown < *gate.least;)
    ++digits;
  return absl::StrFormat("%s, is %s --%s %.12g", OverlapText(overlap, digits),
                         passes ? "at least" : "below", gate.option,
                         *gate.least);
}

std::string ReasonOf(const OverlapGate& gate, const DiffReport& report) {
  const std::vector<InputFit>& fits = report.fits;
  const auto worst = std::ranges::min_element(fits, {}, [&](const auto& fit) {
    return gate.measure(fit.overlap).value_or(1);
  });
  const std::optional<double> overlap =
      gate.measure(fits.empty() ? report.comparison.overlap : worst->overlap);
  if (!overlap)
    return absl::StrCat("no input has calls for --", gate.option, " to judge");
  if (fits.empty()) {
    return absl::StrCat("the overlap by ", gate.basis, ", ",
                        Against(*overlap, gate));
  }
  const size_t failing = std::ranges::count_if(
      fits, [&](const InputFit& fit) { return !gate.Accepts(fit.overlap); });
  return absl::StrCat(
      "the lowest overlap by ", gate.basis, ", ", Against(*overlap, gate),
      failing == 0 ? absl::StrCat(", among ", fits.size(), " inputs")
                   : absl::StrCat(", in ", worst->path, " (", failing, " of ",
                                  fits.size(), " inputs below)"));
}

std::string HowToJoin(const DiffReport& report) {
  // A longer one could not be copied from one line.
  constexpr size_t kLongestRule = 100;
  const Renaming& renamed = report.comparison.renamed;
  const std::string& saved = report.flags.save_renames;
  const std::string by_file =
      saved.empty() ? "--rename-file FILE, after --save-renames FILE here"
                    : "--rename-file " + ShellWord(saved);
  const size_t others =
      std::ranges::count(renamed.functions, false, &RenamedFunction::by_rule);
  if (renamed.rule.size() > kLongestRule ||
      10 * others > renamed.functions.size())
    return by_file;
  return absl::StrCat(
      "--rename ", ShellWord(renamed.rule),
      others == 0 ? ""
                  : absl::StrCat(" and, for ", others, " more, ", by_file));
}

}  // namespace

Names NamesOf(const DiffFlags& flags, const Comparison& result) {
  return {result.symbols(),
          !flags.no_demangle,
          {&result.after.loaded, &result.before.loaded}};
}

Fact OverlapFact(const Overlap& overlap) {
  return {"Overlap",
          absl::StrCat(OverlapText(overlap.by_function), " by function, ",
                       OverlapText(overlap.by_position), " by position",
                       overlap.by_call
                           ? ", " + OverlapText(overlap.by_call) + " by call"
                           : "")};
}

std::vector<Fact> RenameFacts(const DiffReport& report) {
  const Comparison& result = report.comparison;
  if (result.renamed.functions.empty()) return {};
  const KindFacts& kind = FactsOf(result.after.loaded.kind);
  std::vector<Fact> facts = {
      {"Renamed",
       absl::StrCat(Plural(result.renamed.functions.size(), "function"),
                    " with ", Percent(result.RenamedShare()), " of the ",
                    kind.unit)}};
  if (!report.fits.empty()) {
    absl::StrAppend(&facts[0].value, ", from ", result.before.loaded.path,
                    " to ", result.after.loaded.path);
  }
  if (kind.has_names) facts.push_back({"To join them", HowToJoin(report)});
  return facts;
}

std::string ReasonsOf(const DiffReport& report) {
  std::vector<std::string> reasons;
  const OverlapGates& gates = report.flags.gates;
  for (const OverlapGate& gate : {gates.by_position, gates.by_call}) {
    if (gate.least) reasons.push_back(ReasonOf(gate, report));
  }
  if (reasons.empty()) return "";
  if (const double share = report.comparison.RenamedShare();
      !report.passed && share >= 0.01)
    reasons.push_back("renamed functions hold " + Percent(share));
  if (!report.skipped.empty())
    reasons.push_back("skipped " + Plural(report.skipped.size(), "bad input"));
  return absl::StrJoin(reasons, "; ");
}

}  // namespace afdo
