#include "tools/bench/gcda_suite.h"

#include "absl/strings/str_cat.h"

namespace afdo::bench {

absl::Status RaceGcdaMerge(const Settings& settings, const Workload& workload) {
  const CommandLine& trees = workload.inputs;
  // gcov-tool takes two trees at a time.
  std::vector<CommandLine> chain;
  for (size_t i = 1; i < trees.size(); ++i) {
    chain.push_back({"gcov-tool", "merge",
                     i == 1 ? trees[0] : absl::StrCat("out/", i - 1), trees[i],
                     "-o", absl::StrCat("out/", i)});
  }
  const CommandLine cat = Join(Join({"find"}, trees),
                               {"-name", "*.gcda", "-exec", "cat", "{}", "+"});
  return Race(
      settings, workload.title,
      {{"afdo_merge",
        {Join({settings.Program("afdo_merge"), "-o", "out/merged"}, trees)}},
       Library(settings, trees),
       {"gcov-tool", chain, true},
       {"cat", {cat}}});
}

}  // namespace afdo::bench
