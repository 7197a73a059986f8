#include "tools/bench/analysis_suite.h"

#include "afdo/base/status_macros.h"

namespace afdo::bench {

absl::Status RaceAnalysis(const Settings& settings, const Workload& workload) {
  const std::string show = settings.Program("afdo_show");
  const std::string diff = settings.Program("afdo_diff");
  const std::string& first = workload.inputs.front();
  const std::string& last = workload.inputs.back();
  // llvm-profdata does not demangle, so --no-demangle is the same job as its.
  std::vector<Contender> listings = {
      {"afdo_show --all", {{show, "--all", first}}},
      {"afdo_show --all --no-demangle",
       {{show, "--all", "--no-demangle", first}}}};
  std::vector<Contender> comparisons = {{"afdo_diff", {{diff, first, last}}}};
  if (workload.format && !IsGcov(*workload.format)) {
    listings.push_back({"llvm-profdata show",
                        {{"llvm-profdata", "show", "--sample", first}},
                        true});
    comparisons.push_back(
        {"llvm-profdata overlap",
         {{"llvm-profdata", "overlap", "--sample", first, last}},
         true});
  }
  AFDO_RETURN_IF_ERROR(
      Race(settings, "Listing one of " + workload.title, listings));
  AFDO_RETURN_IF_ERROR(
      Race(settings, "Comparing two of " + workload.title, comparisons));

  const CommandLine merge = {settings.Program("afdo_merge"), "-o"};
  const std::string sum = workload.format ? "sum" : "sum_tree";
  AFDO_RETURN_IF_ERROR(Prepare(settings, {"rm", "-rf", sum}));
  AFDO_RETURN_IF_ERROR(
      Prepare(settings, Join(Join(merge, {sum}), workload.inputs)));
  AFDO_RETURN_IF_ERROR(Race(
      settings, "The sum of " + workload.title,
      {{"afdo_show", {{show, sum}}},
       {"afdo_show --html", {{show, "--html", "out/page.html", sum}}},
       {"afdo_show --pprof", {{show, "--pprof", "out/pprof.pb.gz", sum}}},
       {"cat", {{"find", sum, "-type", "f", "-exec", "cat", "{}", "+"}}}}));
  if (workload.inputs.size() <= 2) return absl::OkStatus();
  return Race(
      settings, "Comparing all of " + workload.title,
      {{"afdo_diff", {Join({diff}, workload.inputs)}},
       {"afdo_merge", {Join(Join(merge, {"out/sum"}), workload.inputs)}}});
}

}  // namespace afdo::bench
