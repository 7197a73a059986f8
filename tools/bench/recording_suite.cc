#include "tools/bench/recording_suite.h"

#include <filesystem>
#include <set>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"

namespace afdo::bench {

absl::Status RaceRecordings(const Settings& settings, const Workload& workload,
                            const RecordedProgram& program) {
  if (program.path.empty())
    return absl::InvalidArgumentError("recordings need --program");
  const std::string binary = std::filesystem::absolute(program.path);
  for (const size_t count : std::set<size_t>{1, workload.inputs.size()}) {
    CommandLine inputs = workload.inputs;
    inputs.resize(count);
    std::vector<CommandLine> peers;
    CommandLine merge = {"profile_merger", "-gcov_version=2",
                         "--output_file=out/merged"};
    for (const std::string& input : inputs) {
      merge.push_back(absl::StrCat("out/", peers.size()));
      peers.push_back({"create_gcov", "-gcov_version=2", "--binary", binary,
                       program.has_branch_stacks ? "--use_lbr" : "--nouse_lbr",
                       "--profile", input, "--gcov", merge.back()});
    }
    if (count > 1) peers.push_back(merge);
    const CommandLine ours = Join({settings.Program("afdo_merge"), "--program",
                                   binary, "-o", "out/merged"},
                                  inputs);
    AFDO_RETURN_IF_ERROR(
        Race(settings, absl::StrCat(workload.title, "; the first ", count),
             {{"afdo_merge", {ours}},
              {"afdo_merge -j1", {Join(ours, {"-j1"})}},
              {"create_gcov", peers, true}}));
  }
  return absl::OkStatus();
}

}  // namespace afdo::bench
