// Recordings are inputs like any other.

#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "afdo/cli/recordings/built_program.h"
#include "afdo/testing/naive_gcov.h"
#include "afdo/testing/sandbox.h"

namespace afdo {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class RecordingsTest : public SandboxTest {
 protected:
  RecordingsTest() {
    Run(absl::StrCat("cp -L '", Runfile("testdata/recorded"), "'/* ."));
    program_.emplace(Path("collatz"));
  }

  // Branch stacks in which a function runs so many times.
  void WriteRuns(absl::string_view name, absl::string_view function,
                 int times) const {
    PerfWriter perf = program_->Start(kBranchStacks);
    program_->Run(function, times, perf);
    Write(name, perf.File());
  }

  // Only one instruction of `complain` runs. Its 1 and 2 are on one line.
  void WriteRunsOfInstruction(absl::string_view name,
                              const BuiltProgram& program, int instruction,
                              int times) const {
    constexpr uint64_t kAfar = 0x1000;
    const uint64_t at = program.InstructionsOf("complain")[instruction].address;
    PerfWriter perf = program.Start(kBranchStacks);
    perf.Sample({.address = at, .branches = {{at, kAfar}, {kAfar, at}}}, times);
    program.Run("steps", 10, perf);
    Write(name, perf.File());
  }

  RunResult Merge(absl::string_view arguments) const {
    return Run(absl::StrCat("afdo_merge --program collatz -o out ", arguments));
  }
  NaiveProfile Output() const { return WithoutFiles(Load(Path("out"))); }
  Count HeadAfter(absl::string_view arguments,
                  const std::string& function = "steps") const {
    EXPECT_THAT(Merge(arguments), Succeeds());
    return Output().functions[{function, ""}].head_count;
  }

  std::optional<BuiltProgram> program_;
};

TEST_F(RecordingsTest, TheyAddByAddressBeforeALineTakesItsLargest) {
  // Two instructions of the line that prints.
  const std::vector<Instruction> code = program_->InstructionsOf("complain");
  for (const int i : {1, 2}) {
    const uint64_t offset = code[i].address - BuiltProgram::kBase;
    Write(absl::StrCat(i),
          absl::StrCat("1\n", absl::Hex(offset), "-", absl::Hex(offset), ":",
                       10 * i, "\n0\n0\n"));
  }
  ASSERT_THAT(Merge("1 2 2"), Succeeds());
  EXPECT_EQ((Output()
                 .functions[{"complain", ""}]
                 .positions[MakeLocation(1, 0)]
                 .count),
            40);
  EXPECT_THAT(Run("afdo_merge -o out 1"),
              IsRefusedWith("1: say with --program"));
}

TEST_F(RecordingsTest, OneBuildUnderTwoPathsAddsByAddress) {
  ASSERT_THAT(Run("cp collatz copy"), Succeeds());
  WriteRunsOfInstruction("1", *program_, 1, 10);
  WriteRunsOfInstruction("2", BuiltProgram(Path("copy")), 2, 30);
  ASSERT_THAT(Run("afdo_merge -o out 1 2"), Succeeds());
  NaiveProfile profile = Output();
  EXPECT_EQ(
      (profile.functions[{"complain", ""}].positions[MakeLocation(1, 0)].count),
      30);
  EXPECT_EQ((profile.functions[{"steps", ""}].head_count), 20);
}

TEST_F(RecordingsTest, DiffAddsADirectoryAsAMergeDoes) {
  WriteRunsOfInstruction("d/1", *program_, 1, 100);
  WriteRunsOfInstruction("d/2", *program_, 2, 300);
  ASSERT_THAT(Merge("d"), Succeeds());
  EXPECT_THAT(Run("afdo_diff --min-overlap 1 out d"), Succeeds());

  Write("d/cut", Read("d/1").substr(0, 300));
  EXPECT_THAT(Run("afdo_diff out d").err, HasSubstr("d/cut: byte 300"));
  const RunResult lenient =
      Run("afdo_diff --failure-mode=all --min-overlap 1 out d");
  EXPECT_THAT(lenient, Succeeds());
  EXPECT_THAT(lenient.err, HasSubstr("skipped d/cut"));
  EXPECT_THAT(lenient.out, HasSubstr("the sum of 2 in perf recording"));
}

TEST_F(RecordingsTest, DiffAddsNoUnlikeOnes) {
  WriteRuns("d/stacks", "steps", 9);
  ASSERT_THAT(Run("cp collatz.data d/plain"), Succeeds());
  for (const char* inputs : {"d collatz.data", "d/* collatz.data"}) {
    const RunResult result =
        Run(absl::StrCat("afdo_diff --program collatz ", inputs));
    EXPECT_EQ(result.status, 2) << inputs;
    EXPECT_THAT(result.err, HasSubstr("different units; compare those of"));
  }
  // Two are not added, and their shares can be compared.
  EXPECT_THAT(Run("afdo_diff --program collatz d/*"), Succeeds());
}

TEST_F(RecordingsTest, DiffOpensTheProgramNoMoreOftenThanAMerge) {
  for (const char* name : {"d/1", "d/2", "d/3"}) WriteRuns(name, "steps", 9);
  const auto opens = [&](absl::string_view command) {
    return Run(absl::StrCat("ASAN_OPTIONS=detect_leaks=0 strace -f -o log -e "
                            "trace=openat ",
                            command,
                            " --program collatz d >/dev/null; "
                            "grep -c '\"collatz\"' log"))
        .out;
  };
  EXPECT_EQ(opens("afdo_merge -o out"), "2\n");
  EXPECT_EQ(opens("afdo_diff"), "2\n");
}

TEST_F(RecordingsTest, BytesDependOnNeitherOrderNorThreadsNorHowTheyArrive) {
  PerfWriter perf = program_->Start();
  program_->Sample("main", 3, perf);
  Write("other", perf.File());
  EXPECT_THAT(Run("m() { afdo_merge --program collatz \"$@\"; }; set -e\n"
                  "m -o a -j1 --weighted-input=0.3,other collatz.data\n"
                  "m -o b -j4 collatz.data --weighted-input=0.3,other\n"
                  "gzip <collatz.data | m -o c --failure-mode=all - "
                  "--weighted-input=0.3,other\n"
                  "cmp a b; cmp a c"),
              Succeeds());
}

TEST_F(RecordingsTest, WeightsAgesAndProfilesApply) {
  WriteRuns("2026-01-01.data", "steps", 40);
  WriteRuns("2026-01-03.data", "steps", 100);
  Write("old.gcov", Gcov("steps head=7\n 1: 7\n"));
  EXPECT_EQ(HeadAfter("2026*"), 140);
  EXPECT_EQ(HeadAfter("--weighted-input=2.5,2026-01-01.data old.gcov"), 107);
  // GCC 16 built it, whatever version the other input has.
  EXPECT_THAT(Run("afdo_show --check --gcc 16 out"), Succeeds());
  EXPECT_EQ(HeadAfter("2026* --half-life 1"), 110);
  EXPECT_EQ(HeadAfter("2026* --max-age 1"), 100);
  EXPECT_EQ(HeadAfter("out 2026-01-01.data"), 140);
  EXPECT_EQ(HeadAfter("2026* --format=text"), 140);
}

TEST_F(RecordingsTest, UnlikeOnesMixOnlyByShares) {
  WriteRuns("stacks", "complain", 9);
  PerfWriter perf = program_->Start(kCycles);
  program_->Sample("steps", 1, perf);
  Write("cycles", perf.File());
  EXPECT_THAT(Merge("stacks collatz.data"),
              IsRefusedWith("stacks has branch stacks of cycles and "
                            "collatz.data has plain samples of cpu-clock"));
  EXPECT_THAT(Merge("cycles collatz.data"), IsRefusedWith("--normalize"));

  ASSERT_THAT(Merge("--verbatim --normalize --weighted-input=1,stacks "
                    "--weighted-input=3,collatz.data --manifest m"),
              Succeeds());
  const auto manifest = nlohmann::json::parse(Read("m"));
  const auto& recorded = manifest["inputs"][0];
  EXPECT_NEAR(recorded["share"], 0.75, 1e-6);
  EXPECT_EQ(recorded["recording"]["event"], "cpu-clock");
  EXPECT_GT(recorded["recording"]["samples_in_programs"], 1000);
  EXPECT_EQ(recorded["sha256"],
            Run("sha256sum <collatz.data").out.substr(0, 64));
  double part = 0;
  for (NaiveProfile out = Output(); const auto& [location, position] :
                                    out.functions[{"complain", ""}].positions)
    part += static_cast<double>(position.count);
  EXPECT_NEAR(part / manifest["output"]["samples"].get<double>(), 0.25, 0.001);
}

TEST_F(RecordingsTest, AProfileBesideOneMayHaveOtherUnits) {
  WriteRuns("r", "steps", 5);
  Write("out", Gcov("steps head=7\n 1: 7\n"));
  Write("old", Read("out"));
  EXPECT_EQ(Merge("-q out r").err, "");
  EXPECT_EQ(Merge("-q old r --normalize").err, "");
  EXPECT_THAT(Merge("old r").err,
              HasSubstr("old may count in other units than the recording r"));
}

TEST_F(RecordingsTest, BadOnesFollowTheFailureMode) {
  WriteRuns("good", "steps", 5);
  PerfWriter perf;
  perf.Map({.path = "/bin/other"});
  perf.Sample({}, 3);
  Write("foreign", perf.File());
  Write("cut", Read("good").substr(0, 500));
  EXPECT_THAT(Merge("good cut"), IsRefusedWith("cut: byte 500: truncated"));
  EXPECT_THAT(Merge("good foreign"),
              IsRefusedWith("it has samples of /bin/other (3)"));
  EXPECT_FALSE(Exists("out"));
  EXPECT_EQ(HeadAfter("--failure-mode=all good cut foreign"), 5);
}

TEST_F(RecordingsTest, DoubtsAreSaid) {
  PerfWriter perf = program_->Start();
  program_->Sample("steps", 1, perf);
  perf.Add(PERF_RECORD_LOST_SAMPLES, 0, PerfWriter::Words({1000}));
  Write("r", perf.UnfinishedFile());
  const std::string said = Merge("r").err;
  EXPECT_THAT(said, HasSubstr("100.0% in collatz, and 1,000 lost"));
  EXPECT_THAT(said, HasSubstr("warning: r was not finished"));
  EXPECT_THAT(said, HasSubstr("warning: r lost 9"));
  EXPECT_THAT(said, HasSubstr("too few samples"));
  EXPECT_THAT(Merge("collatz.data").err, Not(HasSubstr("warning")));
}

TEST_F(RecordingsTest, TheOutputReplacesNeitherARecordingNorAProgram) {
  EXPECT_THAT(Run("afdo_merge --program collatz -o collatz.data collatz.data"),
              IsRefusedWith("would replace the recording"));
  EXPECT_THAT(Run("afdo_merge --program collatz -o collatz collatz.data"),
              IsRefusedWith("would replace the program"));
}

TEST_F(RecordingsTest, AReportReplacesNoRecording) {
  WriteRuns("r", "steps", 5);
  const std::string before = Read("r");
  // Without --program, it can no longer be loaded.
  EXPECT_THAT(Run("mv collatz moved; afdo_show --program moved --html r r").err,
              HasSubstr("r is a profile, and will not be replaced"));
  EXPECT_EQ(Read("r"), before);
}

TEST_F(RecordingsTest, ADirectoryLeavesOutWhatWouldCountTwice) {
  WriteRuns("d/perf.data", "steps", 5);
  WriteRuns("d/perf.data.old", "steps", 100);
  EXPECT_THAT(Run("afdo_merge -o d/made.afdo d && afdo_merge -o out d").err,
              HasSubstr("a recording beside profiles, without --program (1)"));
  EXPECT_EQ((Output().functions[{"steps", ""}].head_count), 5);
  EXPECT_EQ(HeadAfter("d"), 10);
}

TEST_F(RecordingsTest, ThePeersCommandLinesWork) {
  ASSERT_THAT(
      Run("for p in create_gcov create_llvm_prof profile_merger; do ln -s "
          "\"$(which afdo_merge)\" $p; done; cp collatz.data perf.data"),
      Succeeds());
  EXPECT_THAT(
      Run("set -e; afdo_merge --program collatz -o ours perf.data\n"
          "./create_gcov -binary collatz -gcov a.fda -profile perf.data "
          "-gcov_version 3\n"
          "./create_gcov --binary=collatz --use_lbr=false --profiler=perf\n"
          "cmp ours a.fda; cmp ours fbdata.afdo"),
      Succeeds());
  EXPECT_THAT(
      Run("./create_llvm_prof --binary=collatz --out=t && grep '^steps:' t && "
          "./create_llvm_prof --binary=collatz --out=e --format=extbinary && "
          "afdo_show e")
          .out,
      HasSubstr("extbinary"));
  // As GCC's Makefiles do with a compiler that did not run.
  const RunResult absent =
      Run("gcc -g -Wl,--build-id -o idle collatz.c; ./create_gcov -binary idle "
          "-gcov b.fda "
          "-gcov_version 3 && "
          "./profile_merger a.fda b.fda --output_file all.fda -gcov_version 3 "
          "&& cmp a.fda all.fda");
  EXPECT_THAT(absent, Succeeds());
  EXPECT_THAT(absent.err,
              HasSubstr("warning: perf.data: no sample is in idle"));
  EXPECT_THAT(
      Run("mkdir new; mv idle new/collatz; ./create_gcov -binary new/collatz"),
      IsRefusedWith("another build"));
}

TEST_F(RecordingsTest, ShowAndDiffSeeWhatAMergeWouldWrite) {
  ASSERT_THAT(Merge("collatz.data"), Succeeds());
  EXPECT_THAT(Run("afdo_show --program collatz collatz.data").out,
              HasSubstr("perf recording"));
  EXPECT_THAT(
      Run("afdo_diff --min-overlap 1 --program collatz out collatz.data"),
      Succeeds());
  EXPECT_THAT(Run("afdo_diff --min-overlap 0.9999 --program collatz out "
                  "collatz.data - <collatz.data"),
              Succeeds());
  EXPECT_THAT(Run("afdo_show --check --program collatz collatz.data").out,
              HasSubstr("no compiler reads a recording"));
}

}  // namespace
}  // namespace afdo
