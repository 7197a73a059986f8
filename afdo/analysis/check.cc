#include "afdo/analysis/check.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "afdo/analysis/kinds.h"

namespace afdo {

Verdict CheckProfile(const LoadedProfile& loaded, const CheckOptions& options) {
  Verdict verdict = {loaded.compilers};
  std::vector<Problem>& problems = verdict.problems;
  if (loaded.is_compressed)
    problems.push_back(
        {"compressed", "no compiler reads a file in gzip, zstd or xz form"});
  kAnalyses[std::to_underlying(loaded.kind)].check(loaded, options, verdict);
  if (SampleCount(loaded.profile) == 0) {
    problems.push_back(
        {"no-samples",
         absl::StrCat(
             "the profile has no ",
             loaded.profile.functions.empty() ? "functions" : "samples",
             ", so the compiler finds nothing hot, and may take the whole "
             "program for cold"),
         {},
         false});
  }
  for (Problem& problem : problems) std::ranges::sort(problem.symbols);
  if (options.gcc) verdict.compiler = absl::StrCat("GCC ", *options.gcc);
  return verdict;
}

}  // namespace afdo
