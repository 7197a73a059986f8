#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "afdo/analysis/gcda_view.h"
#include "afdo/analysis/kinds.h"
#include "afdo/base/printable.h"
#include "afdo/base/status_macros.h"

namespace afdo {

absl::Status LoadGcda(Source& source, const LoadOptions& /*options*/,
                      LoadedProfile& loaded) {
  AFDO_ASSIGN_OR_RETURN(loaded.gcda, source.LoadTree());
  loaded.profile = ViewAsProfile(loaded.gcda);
  std::set<std::string> releases;  // A tree can hold the files of several.
  Count runs = 0;
  Count sum_max = 0;
  loaded.places = 0;
  for (const auto& [path, file] : loaded.gcda) {
    releases.insert(file.header.GccRelease());
    for (const GcdaSummary& summary : file.summaries) {
      runs = std::max(runs, summary.runs);
      sum_max = std::max(sum_max, summary.sum_max);
    }
    for (const CounterRecord& record : file.records)
      *loaded.places += record.index == 0 ? record.size : 0;
  }
  loaded.format_name = "gcda-" + absl::StrJoin(releases, ", gcda-");
  loaded.compilers = "GCC " + absl::StrJoin(releases, ", GCC ");
  loaded.facts = {
      {"Files", Grouped(loaded.gcda.size())},
      {"Runs", Grouped(runs) + ", with sum_max " + Grouped(sum_max)}};
  return absl::OkStatus();
}

void CheckGcda(const LoadedProfile& loaded, const CheckOptions& options,
               Verdict& verdict) {
  const int wanted =
      options.gcc.value_or(loaded.gcda.begin()->second.header.gcc());
  Problem version = {
      "wrong-version",
      absl::StrCat("GCC ", wanted,
                   " ignores the .gcda files of other releases")};
  Problem summary = {"no-summary",
                     "GCC takes its hot threshold from a .gcda file's summary, "
                     "which is missing"};
  for (const auto& [path, file] : loaded.gcda) {
    const std::string name = path.empty() ? "this file" : path;
    if (file.header.gcc() != wanted)
      version.symbols.push_back(
          absl::StrCat(name, " (GCC ", file.header.GccRelease(), ")"));
    if (file.summaries.empty()) summary.symbols.push_back(name);
  }
  for (const Problem& problem : {version, summary}) {
    if (!problem.symbols.empty()) verdict.problems.push_back(problem);
  }
  // The command that is offered as a repair is for sampled profiles.
  for (Problem& problem : verdict.problems) problem.repairable = false;
}

}  // namespace afdo
