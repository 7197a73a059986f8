#include <cstdlib>
#include <filesystem>

#include "absl/cleanup/cleanup.h"
#include "afdo/base/status_macros.h"
#include "afdo/cli/common/program.h"
#include "afdo/formats/profile_io.h"
#include "afdo/io/file.h"
#include "tools/bench/analysis_suite.h"
#include "tools/bench/gcda_suite.h"
#include "tools/bench/gcov_suite.h"
#include "tools/bench/instr_suite.h"
#include "tools/bench/llvm_suite.h"
#include "tools/bench/recording_suite.h"
#include "tools/bench/single_input_suite.h"
#include "tools/bench/synthetic.h"

namespace afdo::bench {
namespace {

struct Flags {
  Settings settings;
  std::vector<std::string> directories;
  RecordedProgram recorded;
  bool options = false;
  bool analysis = false;
  bool single = false;
  bool llvm = false;
  bool cold = false;
};

absl::Status RaceWorkload(const Flags& flags, const Workload& workload) {
  if (flags.analysis) return RaceAnalysis(flags.settings, workload);
  if (flags.single) return RaceSingleInput(flags.settings, workload);
  if (!workload.format) return RaceGcdaMerge(flags.settings, workload);
  if (IsRecording(*workload.format))
    return RaceRecordings(flags.settings, workload, flags.recorded);
  if (KindOf(*workload.format) == Kind::kInstr)
    return RaceInstrMerge(flags.settings, workload);
  if (flags.options) return RaceOptions(flags.settings, workload);
  if (flags.llvm || workload.format > Format::kGcov3) {
    return RaceLlvmMerge(flags.settings, workload);
  }
  return RaceGcovMerge(flags.settings, workload);
}

absl::StatusOr<int> RaceAll(Flags& flags) {
  std::string& scratch = flags.settings.scratch;
  scratch = std::filesystem::temp_directory_path() / "afdo_bench.XXXXXX";
  if (mkdtemp(scratch.data()) == nullptr) return FileError(scratch, "create");
  const absl::Cleanup remove_scratch = [&] {
    std::filesystem::remove_all(scratch);
  };
  if (flags.directories.empty()) {
    AFDO_ASSIGN_OR_RETURN(flags.directories, WriteSyntheticWorkloads(scratch));
  }
  for (const std::string& directory : flags.directories) {
    AFDO_ASSIGN_OR_RETURN(const Workload workload, DescribeWorkload(directory));
    if (flags.cold) flags.settings.cold_directory = directory;
    AFDO_RETURN_IF_ERROR(RaceWorkload(flags, workload));
  }
  return 0;
}

Command BenchCommand(Flags& flags) {
  return {
      .name = "bench",
      .arguments = "[OPTION]... [DIRECTORY]...",
      .summary =
          "Times the merge of each directory's entries by us and by the "
          "peers on PATH. With no "
          "directory, it generates some.",
      .groups =
          {{"Options",
            {{{"runs"},
              "N",
              "Runs of each program; 7 by default.",
              SetInteger(flags.settings.runs, 1, 1000)},
             {{"options"},
              "",
              "Time each option against the plain merge.",
              SetSwitch(flags.options)},
             {{"llvm"},
              "",
              "Convert GCC profiles to LLVM's formats, and race on those.",
              SetSwitch(flags.llvm)},
             {{"analysis"},
              "",
              "Time afdo_show and afdo_diff instead of the merge.",
              SetSwitch(flags.analysis)},
             {{"single"},
              "",
              "Time the sum as one input: threads, formats and compression.",
              SetSwitch(flags.single)},
             {{"cold"},
              "",
              "Drop the inputs from the page cache before each run.",
              SetSwitch(flags.cold)},
             {{"program"},
              "ELF",
              "The program that recordings are of.",
              SetText(flags.recorded.path)},
             {{"branch-stacks"},
              "",
              "The recordings have branch stacks.",
              SetSwitch(flags.recorded.has_branch_stacks)},
             {{"library"},
              "FILE",
              "The program that merges through the library.",
              SetText(flags.settings.library_program)},
             {{"programs"},
              "DIR",
              "Where our programs are.",
              SetText(flags.settings.programs)}}}},
      .examples = {{"Race on your own profiles", "./run bench profiles/"}},
      .add_operand = AppendText(flags.directories)};
}

}  // namespace
}  // namespace afdo::bench

int main(int argc, char** argv) {
  afdo::bench::Flags flags;
  return afdo::RunProgram(
      afdo::bench::BenchCommand(flags), argc, argv, /*failure_status=*/1,
      [&](const auto&, afdo::Console&) { return afdo::bench::RaceAll(flags); });
}
