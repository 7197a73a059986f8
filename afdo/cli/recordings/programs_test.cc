// However a program is built and shipped, its samples get the same lines.

#include "absl/strings/str_cat.h"
#include "afdo/cli/recordings/built_program.h"
#include "afdo/testing/naive_profile.h"
#include "afdo/testing/sandbox.h"
#include "afdo/testing/status_matchers.h"

namespace afdo {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Key;
using ::testing::Not;
using ::testing::Pair;

constexpr absl::string_view kSource = R"(volatile int a, b;
static inline __attribute__((always_inline)) void inner(void) {
  a = 1;
}
__attribute__((noinline)) void leaf(void) {
  b = 2;
}
__attribute__((noinline)) void outer(void) {
  b = 3;
  inner();
  leaf();
  b = 4;
}
int main(void) { outer(); return 0; }
)";

class ProgramsTest : public SandboxTest {
 protected:
  ProgramsTest() {
    Write("p.c", kSource);
    // Whether a program gets a build ID by default depends on the distribution.
    Write("gcc-id", "#!/bin/sh\nexec gcc -Wl,--build-id \"$@\"\n");
    Run("chmod +x gcc-id");
  }

  // `outer` runs 7 times, and in 5 of them its call is seen.
  void Record(const std::string& path, bool with_id = true) const {
    const BuiltProgram program(Path(path));
    PerfWriter perf = program.Start(kBranchStacks, with_id);
    program.Run("outer", 7, perf);
    const std::vector<Instruction> code = program.InstructionsOf("outer");
    const uint64_t call =
        std::ranges::find(code, Flow::kCall, &Instruction::flow)->address;
    perf.Sample(
        {.address = call, .branches = {{call, program.EntryOf("leaf")}}}, 5);
    Write("r", perf.File());
  }

  void ExpectTheProfile(absl::string_view programs) const {
    ASSERT_THAT(Run(absl::StrCat("afdo_merge -o out r ", programs)),
                Succeeds());
    NaiveProfile profile = WithoutFiles(Load(Path("out")));
    NaiveBody& outer = profile.functions[{"outer", ""}];
    EXPECT_EQ(outer.head_count, 7);
    EXPECT_EQ(outer.positions[MakeLocation(1, 0)], NaivePosition{7});
    EXPECT_EQ(outer.positions[MakeLocation(3, 0)],
              (NaivePosition{7, {{{"leaf", ""}, 5}}}));
    ASSERT_THAT(outer.inlined,
                ElementsAre(Key(Pair(MakeLocation(2, 0), Pair("inner", "")))));
    EXPECT_EQ(outer.inlined.begin()->second.positions[MakeLocation(1, 0)].count,
              7);
    EXPECT_EQ((profile.functions[{"leaf", ""}].head_count), 5);
  }
};

TEST_F(ProgramsTest, EachWayToBuild) {
  for (const char* build :
       {"gcc -gdwarf-4", "gcc -gdwarf-5 -no-pie", "gcc -g -static",
        "gcc -g -flto", "gcc -g -shared -fPIC -fno-semantic-interposition",
        "gcc -g -gz", "gcc -g -Wl,--compress-debug-sections=zstd",
        "gcc -gdwarf-4 -gsplit-dwarf", "gcc -gdwarf-5 -gsplit-dwarf",
        "gcc -g -Wl,--build-id=md5", "gcc -g -Wl,--build-id=none",
        "clang -gdwarf-4", "clang -gdwarf-5 -fuse-ld=lld",
        "clang -g -flto=thin -fuse-ld=lld -Wl,--build-id",
        "clang -gline-tables-only -fdebug-info-for-profiling",
        "clang -g --target=aarch64-linux -nostdlib -fuse-ld=lld -Wl,-e,main"}) {
    SCOPED_TRACE(build);
    ASSERT_THAT(Run(absl::StrCat(build, " -O2 -o p p.c")), Succeeds());
    Record("p");
    ExpectTheProfile("--program p");
    EXPECT_THAT(Run("afdo_show out").out,
                HasSubstr(build[0] == 'c' ? "LLVM extbinary" : "gcov version"));
  }
}

TEST_F(ProgramsTest, SplitDwarfNeedsItsFiles) {
  ASSERT_THAT(Run("clang -O2 -g -gsplit-dwarf -c p.c && clang -o p p.o"),
              Succeeds());
  Record("p");
  ExpectTheProfile("--program p");
  EXPECT_THAT(Run("rm p.dwo; afdo_merge -o out r"),
              IsRefusedWith("p.dwo, which is missing"));
}

TEST_F(ProgramsTest, AStrippedProgramFindsTheDebugFileOfItsBuild) {
  for (const char* id : {"sha1", "none"}) {
    SCOPED_TRACE(id);
    ASSERT_THAT(Run(absl::StrCat(
                    "rm -rf .debug; gcc -O2 -g -o p p.c -Wl,--build-id=", id)),
                Succeeds());
    ASSERT_THAT(Run("objcopy --only-keep-debug p p.debug && strip p && "
                    "objcopy --add-gnu-debuglink=p.debug p"),
                Succeeds());
    Record("p");
    ExpectTheProfile("--program p");
    ASSERT_THAT(
        Run("mkdir .debug; mv p.debug .debug; gcc -O1 -g -o p.debug p.c"),
        Succeeds());
    ExpectTheProfile("");
    EXPECT_THAT(
        Run("mv .debug/p.debug symbols; afdo_merge -o out --program p r"),
        IsRefusedWith("p: it has no line table; build it with -g"));
    ExpectTheProfile("--program p --program symbols");
  }
  EXPECT_THAT(Run("afdo_merge -o out --program symbols r"),
              IsRefusedWith("this debug file has no code"));
}

TEST_F(ProgramsTest, ADirectoryStandsForItsPrograms) {
  ASSERT_THAT(
      Run("mkdir -p d/sub; ./gcc-id -O2 -g -o p p.c; ./gcc-id -O1 -g -o d/p "
          "p.c; "
          "gcc -c -o d/p.o p.c; cp p.c d; cp p d/sub/renamed; strip -o d/a p"),
      Succeeds());
  Record("p");
  ExpectTheProfile("--program d");
}

TEST_F(ProgramsTest, AFileOfADirectoryThatCannotBeOpenedIsNamed) {
  // Unlike permissions, a loop of links stops root too.
  ASSERT_THAT(Run("mkdir d; ./gcc-id -O2 -g -o p p.c; ln -s loop d/loop; "
                  "ln -s nothing d/dangling"),
              Succeeds());
  Record("p");
  const std::string merge = "afdo_merge -o out --program d r";
  EXPECT_THAT(Run(merge), IsRefusedWith("; left out d/loop: cannot open"));
  EXPECT_THAT(Run("./gcc-id -O1 -g -o d/other p.c; " + merge),
              IsRefusedWith("; left out d/loop: cannot open"));
  const RunResult result = Run("cp p d; " + merge);
  EXPECT_THAT(result, Succeeds());
  EXPECT_THAT(result.err, HasSubstr("warning: left out d/loop: cannot open"));
  EXPECT_THAT(result.err, Not(HasSubstr("more file")));
}

TEST_F(ProgramsTest, SamplesNeverGoToAnotherBuild) {
  ASSERT_THAT(Run("./gcc-id -O2 -g -o p p.c; cp p first; cp p.c q.c"),
              Succeeds());
  Record("p", /*with_id=*/false);
  ASSERT_THAT(Run("mkdir moved; cp -p p moved; cp r no_id"), Succeeds());
  ExpectTheProfile("--program moved/p");
  Record("p");
  ASSERT_THAT(Run("./gcc-id -O0 -g -o p p.c"), Succeeds());
  EXPECT_THAT(Run("afdo_merge -o out r"),
              IsRefusedWith("/p has been rebuilt since"));
  EXPECT_THAT(Run("afdo_merge -o out --program p r"),
              IsRefusedWith("r: it is of another build: p has build ID"));
  EXPECT_THAT(Run("afdo_merge -o out --program p no_id"),
              IsRefusedWith("not at an instruction there"));
  EXPECT_THAT(Run("mv p q; afdo_merge -o out --program q r"),
              IsRefusedWith("r: no sample is in q; it has samples of /"));
  ExpectTheProfile("--program q --program first");

  // perf found the new build at the path when it stopped.
  PerfWriter perf = BuiltProgram(Path("q")).Start();
  BuiltProgram(Path("first")).Sample("outer", 1, perf);
  Write("r", perf.File());
  EXPECT_THAT(Run("afdo_merge -o out r"),
              IsRefusedWith("replaced while perf ran"));
  // That is the fault of one recording, however many others are right.
  ASSERT_THAT(Run("mv r replaced"), Succeeds());
  const BuiltProgram right(Path("q"));
  perf = right.Start();
  right.Sample("outer", 1, perf);
  Write("r", perf.File());
  EXPECT_THAT(Run("afdo_merge -o out --failure-mode=all r replaced && "
                  "afdo_merge -o alone r && cmp out alone"),
              Succeeds());
}

TEST_F(ProgramsTest, WithoutABuildIdTheFileMustBeTheOneThatRan) {
  // The second build has the same instructions, on other lines.
  ASSERT_THAT(
      Run("./gcc-id -O2 -g -o p p.c; cp -p p copy; mkdir new; sed 's/b = "
          "3;/\\n&/' p.c >q.c; ./gcc-id -O2 -g -o new/p q.c"),
      Succeeds());
  const BuiltProgram program(Path("copy"));
  const auto record = [&](uint64_t size) {
    constexpr uint64_t kPage = 0x1000;
    PerfWriter perf({kBranchStacks});
    perf.Exec(1, 0);
    perf.Map({.path = Path("p"),
              .start = BuiltProgram::kBase + kPage,
              .size = size * kPage,
              .offset = kPage,
              .time = 0,
              .inode = IdentityOf(Path("p")).value().second});
    program.Run("outer", 7, perf);
    Write("r", perf.File());
  };
  const std::string merge = "afdo_merge -q -o out r ";
  record(1);
  for (const char* programs : {"", "--program copy"}) {
    EXPECT_EQ(Run(merge + programs).err, "");
    EXPECT_EQ(
        (WithoutFiles(Load(Path("out"))).functions[{"outer", ""}].head_count),
        7);
  }
  EXPECT_THAT(Run(merge + "--program new/p"), IsRefusedWith("another build"));
  EXPECT_THAT(Run("sleep 0.05; cp new/p p; " + merge + "--program p"),
              IsRefusedWith("p was written after it"));
  EXPECT_THAT(Run("mv new/p p; " + merge),
              IsRefusedWith("p is not the file that ran"));
  EXPECT_THAT(Run(merge + "--program p").err,
              HasSubstr("warning: a recording has no build ID"));
  if (program.program().machine() != Machine::kX86) return;
  record(2);
  EXPECT_THAT(Run(merge), IsRefusedWith("whose code has another size"));
}

TEST_F(ProgramsTest, TheAdviceDependsOnWhetherTheProgramHasABuildId) {
  for (const auto& [id, advice] :
       {std::pair("none", "; link with -Wl,--build-id and record again"),
        {"sha1", "; record again with --buildid-mmap"}}) {
    ASSERT_THAT(Run(absl::StrCat("gcc -O2 -g -o p p.c -Wl,--build-id=", id)),
                Succeeds());
    Record("p", /*with_id=*/false);
    EXPECT_THAT(Run("touch -d tomorrow p; afdo_merge -o out --program p r"),
                IsRefusedWith(advice));
  }
}

TEST_F(ProgramsTest, TheCommandsLibrariesCountToo) {
  ASSERT_THAT(Run("./gcc-id -O2 -g -o p p.c; ./gcc-id -O2 -g -shared -fPIC -o "
                  "lib.so p.c"),
              Succeeds());
  const BuiltProgram command(Path("p"));
  const BuiltProgram library(Path("lib.so"));
  PerfWriter perf = command.Start(kBranchStacks);
  command.Run("leaf", 2, perf);
  perf.Map({.path = Path("lib.so"),
            .start = BuiltProgram::kBase,
            .size = 1 << 24,
            .time = 200});
  perf.BuildId(Path("lib.so"), library.program().code().build_id());
  constexpr uint64_t kAfar = 0x1000;
  const std::vector<Instruction> code = library.InstructionsOf("outer");
  perf.Sample(
      {.address = code[0].address,
       .time = 300,
       .branches = {{code.back().address, kAfar}, {kAfar, code[0].address}}},
      98);
  Write("r", perf.File());
  const std::string merge = "afdo_merge -o out r";
  EXPECT_THAT(Run(merge).err, HasSubstr("100.0% in 2 programs"));
  NaiveProfile profile = WithoutFiles(Load(Path("out")));
  EXPECT_EQ((profile.functions[{"leaf", ""}].head_count), 2);
  EXPECT_EQ((profile.functions[{"outer", ""}].head_count), 98);
  EXPECT_THAT(Run(merge + " --program p").err,
              HasSubstr("warning: 98.0% of the samples are in /"));
  EXPECT_THAT(Run("strip lib.so; " + merge),
              IsRefusedWith("lib.so: it has no line table"));
  EXPECT_THAT(Run("./gcc-id -g -shared -fPIC -o lib.so p.c; " + merge),
              IsRefusedWith("it has been rebuilt since"));
}

TEST_F(ProgramsTest, ProgramsOfUnlikeCompilersNeedAChoice) {
  ASSERT_THAT(Run("gcc -O2 -g -o p p.c; clang -O2 -g -o llvm p.c; clang -O2 "
                  "-gline-tables-only -o bare p.c\n"
                  "gcc -O2 -g -S -o - p.c | sed -E 's/(GNU C[0-9]+) [0-9]+/\\1 "
                  "7/' | gcc -x assembler -o old -"),
              Succeeds());
  for (const char* name : {"llvm", "bare", "old", "p"}) {
    Record(name);
    Write(absl::StrCat(name, ".data"), Read("r"));
  }
  EXPECT_THAT(Run("afdo_merge -o out p.data llvm.data"),
              IsRefusedWith("--format"));
  EXPECT_THAT(Run("mkdir d; cp p.data llvm.data d; afdo_diff d p.data").err,
              HasSubstr("take those of each compiler apart"));
  EXPECT_THAT(Run("afdo_merge -o out p.data old.data"),
              IsRefusedWith("choose with --gcc N"));
  EXPECT_THAT(Run("afdo_merge -o out p.data old.data llvm.data --gcc 12"),
              Succeeds());
  EXPECT_EQ((Load(Path("out")).functions[{"outer", ""}].head_count), 21);
  EXPECT_THAT(Run("afdo_merge -o out p.data bare.data").err,
              HasSubstr("/bare: its debug information describes no function"));
  ExpectTheProfile("bare.data");
}

TEST_F(ProgramsTest, WhatCannotGiveLinesSaysWhatToDo) {
  ASSERT_THAT(Run("clang -O2 -gline-tables-only -o p p.c"), Succeeds());
  Record("p");
  EXPECT_THAT(Run("afdo_merge -o out r"),
              IsRefusedWith("add -fdebug-info-for-profiling;"));
  EXPECT_THAT(Run("clang -O2 -g -fpseudo-probe-for-profiling -o p p.c; "
                  "afdo_merge -o out --program p r"),
              IsRefusedWith("llvm-profgen"));
  EXPECT_THAT(Run("gcc -g -c p.c; afdo_merge -o out --program p.o r"),
              IsRefusedWith("p.o: this is an object file"));
  EXPECT_THAT(Run("afdo_merge -o out --program p.c r"),
              IsRefusedWith("p.c: not an ELF"));
}

TEST_F(ProgramsTest, TheKernelIsRelocated) {
  constexpr uint64_t kText = 0xffffffff9a200000;
  constexpr uint16_t kKernel = PERF_RECORD_MISC_KERNEL;
  ASSERT_THAT(Run("gcc -O2 -g -nostdlib -static -o vmlinux p.c "
                  "-Wl,-e,main,--defsym=_text=leaf"),
              Succeeds());
  const BuiltProgram kernel(Path("vmlinux"));
  PerfWriter perf;
  perf.Map({.path = "[kernel.kallsyms]_text",
            .start = kText - 0x800,
            .offset = kText,
            .mode = kKernel});
  perf.Sample(
      {.address = kText + kernel.EntryOf("outer") - kernel.EntryOf("leaf"),
       .mode = kKernel});
  perf.BuildId("[kernel.kallsyms]", kernel.program().code().build_id(),
               kKernel);
  Write("r", perf.File());
  ASSERT_THAT(Run("afdo_merge -o out --program vmlinux r"), Succeeds());
  EXPECT_THAT(WithoutFiles(Load(Path("out"))).functions,
              Contains(Key(Pair("outer", ""))));
}

TEST_F(ProgramsTest, AliasesClonesAndColdPartsAreTheirFunction) {
  Write("p.cc", R"(volatile int a;
[[gnu::cold]] [[gnu::noinline]] void Rare() { a = 0; }
struct T { [[gnu::noinline]] T(); };
T::T() { a = 1; }
[[gnu::noinline]] static void Local(int unused, int n) {
  if (a == n) {
    Rare();
    a = 2;
  }
}
int main() {
  T t;
  struct Inside { [[gnu::noinline]] static void F() { a = 3; } };
  Inside::F();
  Local(0, a);
})");
  ASSERT_THAT(Run("g++ -O2 -g -o p p.cc"), Succeeds());
  const BuiltProgram program(Path("p"));
  PerfWriter perf = program.Start(kBranchStacks);
  program.Run("_ZN1TC1Ev", 2, perf);
  program.Run("_ZZ4mainEN6Inside1FEv", 3, perf);
  program.Run("_ZL5Localii.constprop.0", 5, perf);
  program.Run("_ZL5Localii.constprop.0.cold", 4, perf);
  Write("r", perf.File());
  ASSERT_THAT(Run("afdo_merge --verbatim -o out r"), Succeeds());
  NaiveProfile profile = WithoutFiles(Load(Path("out")));
  ASSERT_THAT(
      profile.functions,
      ElementsAre(Key(Pair("_ZL5Localii", "")), Key(Pair("_ZN1TC2Ev", "")),
                  Key(Pair("_ZZ4mainEN6Inside1FEv", ""))));
  NaiveBody& local = profile.functions.begin()->second;
  EXPECT_EQ(local.head_count, 5);
  EXPECT_EQ(local.positions[MakeLocation(3, 0)].count, 4);
}

TEST_F(ProgramsTest, AVectorizedLoopCountsEachIteration) {
  Write("p.c", R"(int a[1024];
__attribute__((noinline)) void fill(int n) {
#pragma clang loop vectorize_width(4) interleave_count(2) unroll(disable)
  for (int i = 0; i < 1024; ++i)
    a[i] += n;
}
int main(int argc, char** argv) { fill(argc); })");
  ASSERT_THAT(Run("clang -O2 -g -fdebug-info-for-profiling -o p p.c"),
              Succeeds());
  const BuiltProgram program(Path("p"));
  PerfWriter perf = program.Start(kBranchStacks);
  program.Run("fill", 10, perf);
  Write("r", perf.File());
  ASSERT_THAT(Run("afdo_merge -o out r"), Succeeds());
  EXPECT_EQ((Load(Path("out"))
                 .functions[{"fill", ""}]
                 .positions[MakeLocation(3, 0)]
                 .count),
            80);
}

TEST_F(ProgramsTest, AnEstimateFollowsTheControlFlow) {
  Write("p.c", R"(volatile int a;
__attribute__((noinline)) void first(void) { a = 1; }
__attribute__((noinline)) void hot(void) { a = 2; a = 3; }
__attribute__((noinline)) void never(void) { a = 4; }
__attribute__((noinline)) void pick(int n) {
  first();
  switch (n) {
    case 0: a = 5; never(); a = 9; break;
    case 1: a = 6;
    case 2: hot(); a = 8; break;
    case 3: a = 10; break;
    case 4: a += 11; break;
    case 5: a *= 12; break;
  }
}
int main(int argc, char** argv) { pick(argc); })");
  for (const char* build : {"gcc", "gcc -no-pie -fno-pie"}) {
    SCOPED_TRACE(build);
    ASSERT_THAT(Run(absl::StrCat(build, " -O2 -g -o p p.c")), Succeeds());
    const BuiltProgram program(Path("p"));
    PerfWriter perf = program.Start();
    // All that runs for case 2 but `first`, which is missed.
    bool running = true;
    for (const Instruction& one : program.InstructionsOf("pick")) {
      running |=
          one.flow == Flow::kCall && one.operand == program.EntryOf("hot");
      if (running) perf.Sample({.address = one.address}, 100);
      running &= FallsThrough(one.flow);
    }
    program.Sample("hot", 100, perf);
    Write("r", perf.File());
    ASSERT_THAT(Run("afdo_merge -o out r"), Succeeds());
    NaiveProfile profile = WithoutFiles(Load(Path("out")));
    NaiveBody& pick = profile.functions[{"pick", ""}];
    const auto line = [&](int offset) {
      return pick.positions[MakeLocation(offset, 0)];
    };
    // Each sample stands for 250 runs.
    EXPECT_NEAR(pick.head_count, 25000, 2500);
    EXPECT_EQ(line(1).count, pick.head_count);
    EXPECT_NEAR((line(5).targets[{"hot", ""}]), 25000, 2500);
    EXPECT_LT(line(3).count, pick.head_count / 1000);
    EXPECT_LT(line(4).count, pick.head_count / 1000);
    EXPECT_GT((profile.functions[{"first", ""}].head_count), 0);
    EXPECT_FALSE(profile.functions.contains({"never", ""}));
  }
}

}  // namespace
}  // namespace afdo
