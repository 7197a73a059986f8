// Makes .gcda trees as CI jobs do, in several directories, and gives their
// merge to gcov, to the compiler and back to the program.

#include "absl/strings/str_cat.h"
#include "afdo/testing/sandbox.h"

namespace afdo {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::Not;

// `often` and `seldom` are local, have one flow, and are called from the other
// object through a pointer.
constexpr absl::string_view kCalc = R"(volatile int sink;
static void often(void) { sink += 1; }
static void seldom(void) { sink += 2; }
void (*volatile target)(void);
void aim(int first) { target = first ? often : seldom; }
__attribute__((noinline)) void sort(int i) {
  if (i % 3 == 0) sink = 3; else if (i % 3 == 1) sink = 4; else sink = 5;
}
)";

constexpr absl::string_view kMain = R"(int atoi(const char *);
void aim(int), sort(int);
extern void (*volatile target)(void);
int main(int argc, char **argv) {
  int first = atoi(argv[1]), all = first + atoi(argv[2]);
  for (int i = 0; i < all; i++) {
    aim(i < first);
    target();
    sort(i);
  }
  return 0;
}
)";

// `compile JOB SOURCES FLAGS...` works in JOB/build, where SOURCES leads to
// JOB/src. `run JOB TREE ARGUMENTS...` writes a tree with paths from ci/ on.
// `calls JOB TREE` prints what gcov finds for `often` and `seldom`.
constexpr absl::string_view kHelpers = R"sh(
set -eo pipefail
top=$(pwd -P)
compile() (
  mkdir -p ci/$1/build; cp -Rn src ci/$1; cd ci/$1/build; from=$2; shift 2
  [[ $from = relative ]] && from=../src || from=${PWD%/*}/src
  for name in calc main; do "$CC" -Werror "$@" -c $from/$name.c; done
  "$CC" "$@" calc.o main.o -o program
)
run() {
  GCOV_PREFIX=$top/$2 GCOV_PREFIX_STRIP=$(tr -cd / <<<$top | wc -c) \
    ci/$1/build/program $3 $4
}
use() { cp $(find $2 -name '*.gcda') ci/$1/build; }
calls() {
  [[ -z $2 ]] || use $1 $2
  (cd ci/$1/build; $GCOV -t calc.gcda) | sed -n 's/ *\([0-9#]*\).*static void.*/\1/p' | xargs
}
)sh";

class CiTreesTest : public SandboxTest {
 protected:
  CiTreesTest(const std::string& compiler, const std::string& gcov,
              absl::string_view flags)
      : setup_(absl::StrCat("CC='", compiler, "' GCOV='", gcov, "' FLAGS='",
                            flags, "'", kHelpers)) {
    Write("src/calc.c", kCalc);
    Write("src/main.c", kMain);
  }

  RunResult Do(absl::string_view script) const {
    return Run(absl::StrCat(setup_, script));
  }
  // Standard output, or all that is known of a failure.
  std::string Output(absl::string_view script) const {
    const RunResult result = Do(script);
    return result.status == 0 ? result.out : ::testing::PrintToString(result);
  }

  // Runs 1 and 2, of two builds.
  void MakeTwoJobs(absl::string_view sources) const {
    ASSERT_THAT(Do(absl::StrCat("for job in job1 job2; do compile $job ",
                                sources, R"( $FLAGS; done
                                run job1 1 900 7; run job2 2 100 30)")),
                Succeeds());
  }

 private:
  const std::string setup_;
};

class GccTreesTest : public CiTreesTest,
                     public ::testing::WithParamInterface<size_t> {
 protected:
  GccTreesTest() : GccTreesTest(GccsUnderTest()[GetParam()]) {}
  explicit GccTreesTest(const Gcc& gcc)
      : CiTreesTest(gcc.c, gcc.c.substr(0, gcc.c.size() - 2) + "cov",
                    "-O2 -fprofile-generate -ftest-coverage"),
        release_(gcc.major_version) {}

  const int release_;
};

TEST_P(GccTreesTest, SiblingDirectoriesAreRunsUnlessTheyAreABuild) {
  const RunResult result = Do(R"(
    compile job relative $FLAGS
    run job runs/a 900 7; run job runs/b 100 30; run job runs/c 5 0
    afdo_merge -o m runs/; calls job m)");
  EXPECT_EQ(result.out, "1005 37\n") << result;
  EXPECT_THAT(result.err, HasSubstr("runs/ holds 3 runs of one build"));
  EXPECT_EQ(Output("afdo_merge -o all runs/*; diff -r m all; ls m"), "ci\n");
  EXPECT_EQ(Output(R"(
    mkdir -p hosts/{x,y}; cp -R runs/[ab] hosts/x; cp -R runs/c hosts/y
    afdo_merge -o nested hosts; diff -r m nested
    rm hosts/y/c/ci/job/build/main.gcda; afdo_merge -o part hosts; calls job part)"),
            "1005 37\n");
  EXPECT_EQ(Output("afdo_merge --keep-paths -o kept runs; ls kept"),
            "a\nb\nc\n");
  EXPECT_THAT(Do("afdo_show --check kept").out, HasSubstr("repeated-objects"));
  EXPECT_THAT(Do("cp m/ci/job/build/main.gcda hosts; afdo_merge -o no hosts"),
              IsRefusedWith("name each run's directory"));
  EXPECT_EQ(Output("cp ci/job/build/main.o runs/a/ci/job/build;"
                   "afdo_merge -o build runs; ls build"),
            "a\nb\nc\n");
}

TEST_P(GccTreesTest, TheRefusalOfMovedObjectsPrintsWhatJoinsThem) {
  MakeTwoJobs("relative");
  // Before GCC 12, two compilations are two builds even to libgcov.
  EXPECT_THAT(
      Do("afdo_merge -o m 1 2"),
      IsRefusedWith(release_ >= 12 ? "add --path-prefix-map ci/job2=ci/job1\n"
                                   : "--for-build 1\n"));
  EXPECT_FALSE(Exists("m"));
  EXPECT_EQ(Output("afdo_merge -o m 1 2 --for-build 1; calls job1 m"),
            "1000 37\n");
  if (release_ < 12) return;
  const RunResult mapped =
      Do("afdo_merge -o p 1 2 --path-prefix-map ci/job2=ci/job1; calls job2 p");
  EXPECT_EQ(mapped.out, "1000 37\n");
  EXPECT_THAT(mapped.err, AllOf(HasSubstr("only the notes of 2's build"),
                                HasSubstr("--for-build")));
  EXPECT_EQ(Output("afdo_merge merge 1 2 --path-prefix-map /ci/job2=/ci/job1;"
                   "calls job1 merged_profile"),
            "1000 37\n");
  EXPECT_THAT(Do("afdo_merge -o 2 2 1 --path-prefix-map ci/job2=ci/job1"),
              IsRefusedWith("would count it twice"));
}

TEST_P(GccTreesTest, FoldedNamesAreJoinedAndTheCompilerFindsThem) {
  if (release_ < 12) GTEST_SKIP() << "a map joins builds only from GCC 12 on";
  ASSERT_THAT(Do(R"(
    for job in job1 job2; do
      compile $job relative -O2 -fprofile-generate=$top/shared
      ci/$job/build/program 10 1
    done
    mkdir 1 2; cp shared/*job1* 1; cp shared/*job2* 2)"),
              Succeeds());
  for (const char* inputs : {"1 2", "shared"}) {
    EXPECT_EQ(Output(absl::StrCat("inputs='", inputs, R"sh('; rm -rf m
      option=$(afdo_merge -o m $inputs 2>&1 | sed 's/.*, add //' || true)
      eval afdo_merge -o m $inputs $option
      compile job1 relative -O2 -fprofile-use=$top/m
      ls m | wc -l; afdo_show m | grep -o 'Runs: *2,')sh")),
              "2\nRuns:            2,\n");
  }
}

TEST_P(GccTreesTest, ForBuildJoinsCheckoutsThatWereCompiledByAbsolutePath) {
  MakeTwoJobs("absolute");
  EXPECT_THAT(Do("afdo_merge -o m 1 2"), IsRefusedWith("--for-build 1\n"));
  EXPECT_THAT(Do("afdo_merge -o m 1 2 --path-prefix-map ci/job2=ci/job1"),
              IsRefusedWith("--for-build"));
  // The same as if the third build had made both runs, down to the idents that
  // the indirect call has seen. And its program goes on adding to the result.
  EXPECT_EQ(Output(R"(
    compile third absolute $FLAGS; run third a 900 7; run third b 100 30
    afdo_merge -o own {a,b}/ci/third/build
    afdo_merge -o m 1 2 --for-build ci/third/build 2>&1 | grep -c warning || true
    diff -r m own
    afdo_merge -o by-data 2 1 --for-build a/ci/third/build; diff -r by-data own
    use third m; ci/third/build/program 1 1; calls third
    compile third absolute -O2 -fprofile-use)"),
            "0\n1001 38\n");
}

TEST_P(GccTreesTest, ForBuildNeverAddsAFunctionWhoseFlowDiffers) {
  const RunResult result = Do(R"(
    compile job1 absolute $FLAGS; run job1 1 900 7
    sed -i 's/sink += 2;/if (sink) sink += 2;/' src/calc.c
    compile job2 absolute $FLAGS; run job2 2 100 30
    cp 1/ci/job1/build/{calc,other}.gcda
    afdo_merge -o m 1 2 --for-build ci/job2; calls job2 m
    compile job2 absolute -O2 -fprofile-use)");
  EXPECT_THAT(result, Succeeds());
  EXPECT_EQ(result.out, "1000 30\n");
  EXPECT_THAT(result.err, AllOf(HasSubstr("left out 1 function that the build"),
                                HasSubstr("left out 1 .gcda file")));
}

TEST_P(GccTreesTest, AnotherProgramsFileOfTheSameNameIsNotAddedToTheBuild) {
  Write("tool/main.c",
        "int convert(int n) { return n + 1; }\nint main() { return "
        "convert(-1); }");
  Write("server/main.c",
        "int serve(int n) { return n + 1; }\nint main() { return serve(-1); }");
  const RunResult result = Do(R"(
    mkdir run
    for p in tool server; do
      (cd $p; "$CC" --coverage -c main.c; "$CC" --coverage main.o; ./a.out)
      mkdir run/$p; cp $p/main.gcda run/$p
    done
    mkdir -p notes/tool counts/tool; cp tool/main.gcno notes/tool; cp tool/main.gcda counts/tool
    for build in notes counts; do
      afdo_merge -o m_$build run --for-build $build
      cp m_$build/tool/main.gcda tool; (cd tool; $GCOV -t main.gcda) | sed -n 's/ *\([0-9#]*\).*int.*/\1/p' | xargs
    done)");
  EXPECT_THAT(result, Succeeds());
  EXPECT_EQ(result.out, "1 1\n1 1\n");
  EXPECT_THAT(result.err,
              HasSubstr("no object for, such as run/server/main.gcda"));
}

TEST_P(GccTreesTest, TreesOfDifferentProgramsStillMerge) {
  EXPECT_EQ(Output(R"(
    compile one relative $FLAGS; run one 1 9 7
    sed -i 's/sort(i);/if (i > 2) sort(i);/' src/main.c
    compile two relative $FLAGS; run two 2 9 7
    afdo_merge -o m 1 2; afdo_show --check m >&2; find m -type f | wc -l)"),
            "4\n");
}

TEST_P(GccTreesTest, FractionsSharesAndAgesBuildWithoutCorrection) {
  ASSERT_THAT(Do(R"(
    compile job relative $FLAGS
    run job 2026-01-01 1000 7; run job 2026-01-04 100 31)"),
              Succeeds());
  // The root of 2 is close enough to 41/29. Shares depend on the compiler's
  // arcs, so they are checked against the manifest.
  for (const auto& [option, calls] :
       {std::pair{"-w 0.75,0.25", "3100 52\n"},
        std::pair{"--half-life 6", "33100 1474\n"},
        std::pair{"--normalize --manifest m.json", ""}}) {
    EXPECT_THAT(
        Do(absl::StrCat(
            "afdo_merge -q -o m 2026-* ", option,
            "; calls job m; compile job relative -O2 -fprofile-use")),
        AllOf(Succeeds(), Field(&RunResult::err, Not(HasSubstr("afdo_merge"))),
              Field(&RunResult::out, ::testing::EndsWith(calls))));
  }
  EXPECT_EQ(Output(R"(awk '/"samples"/ {s[i++] = $2} /"weight"/ {w[j++] = $2}
    END {r = s[0] * w[0] / s[1] / w[1]; print (r > 0.999 && r < 1.001)}' m.json)"),
            "1\n");
}

TEST_P(GccTreesTest, TheCheckFindsTheImbalanceThatTheCompilerRejects) {
  // Every arm that ran rounds to 1. So one switch ran once and the other four
  // times, and whichever is found by subtraction, one function is wrong.
  Write("src/calc.c", R"(volatile int sink;
    #define PICK(n) if (n == 0) sink = 0; else if (n == 1) sink = 1; \
                    else if (n == 2) sink = 2; else sink = 3;
    volatile int zero;
    void aim(int first) { static int i; int a = zero, b = i++ % 4; PICK(a) PICK(b) }
    void sort(int i) { int a = i % 4, b = zero; PICK(a) PICK(b) }
    void nothing(void) {}
    void (*volatile target)(void) = nothing;)");
  ASSERT_THAT(Do(R"(
    compile job relative $FLAGS; run job exact 21 0
    afdo_merge -o rounded exact --scale 0.01
    afdo_show --check exact --notes ci)"),
              Succeeds());
  EXPECT_THAT(Do("afdo_show --check rounded --notes ci").out,
              ContainsRegex("unbalanced-counts.*(aim|sort) \\(../src/calc.c:"));
  EXPECT_THAT(Do("use job rounded; compile job relative -O2 -fprofile-use").err,
              HasSubstr("corrupted profile info"));
  EXPECT_THAT(Do("compile job relative $FLAGS; use job exact;"
                 "afdo_show ci/job/build")
                  .out,
              HasSubstr("from another build for 2 files"));
}

TEST_P(GccTreesTest, NotesNameTheFunctions) {
  MakeTwoJobs("absolute");
  EXPECT_THAT(Output("afdo_show 1"), HasSubstr("-ftest-coverage"));
  const auto names_sort = ContainsRegex("sort \\(.*calc.c:6\\)");
  const std::string page_data =
      " --html - | grep id=.data | tr '<>' '\\n\\n' | sed -n 3p | base64 -d | "
      "gunzip";
  for (const std::string& command : std::vector<std::string>{
           "afdo_show 1 --notes ci/job1", "afdo_show 1 --notes ci/job2",
           "use job1 1; afdo_show ci/job1", "afdo_show ci/job1/build/calc.gcda",
           "afdo_show ci/job1" + page_data,
           "afdo_show ci/job1 --function '^sort$'",
           "run job1 3 0 9; afdo_diff 1 3 --notes ci/job1",
           "afdo_diff 3/ci/job1 ci/job1",
           "afdo_diff 1 1 3 --notes ci/job1" + page_data}) {
    EXPECT_THAT(Output(command),
                AllOf(names_sort, Not(HasSubstr("-ftest-coverage"))))
        << command;
  }
  EXPECT_THAT(Output("afdo_show ci/job1 --function main"),
              ContainsRegex("indirect call: 907 in all, often: "));
  EXPECT_THAT(
      Output("afdo_show ci/job1 --function '#108032747' --json"),
      AllOf(HasSubstr(R"("name":"main")"), HasSubstr(R"("source_line":4)")));
  EXPECT_THAT(Output("afdo_diff 1 3 --notes ci/job1 --json"),
              AllOf(HasSubstr(R"("name": "seldom")"),
                    HasSubstr(R"("source_line": 3)")));
}

TEST_P(GccTreesTest, LooseFilesOfSeveralObjectsAreSentToTheirDirectories) {
  ASSERT_THAT(Do("compile job relative $FLAGS; run job 1 9 7;"
                 "mv 1/ci/job/build A; cp -R A B"),
              Succeeds());
  for (const char* mode : {"any", "warn"}) {
    EXPECT_THAT(
        Do(absl::StrCat("afdo_merge -o m A/*.gcda B/*.gcda --failure-mode=",
                        mode)),
        IsRefusedWith("name their directories: afdo_merge -o OUTPUT A B\n"));
  }
}

INSTANTIATE_TEST_SUITE_P(, GccTreesTest,
                         ::testing::Range<size_t>(0, GccsUnderTest().size()));

// Clang 14's default version, and that of Clang 20 and later.
class ClangTreesTest : public CiTreesTest,
                       public ::testing::WithParamInterface<const char*> {
 protected:
  ClangTreesTest()
      : CiTreesTest("clang", "llvm-cov gcov",
                    absl::StrCat("--coverage -Qunused-arguments -Xclang "
                                 "-coverage-version=",
                                 GetParam())) {}
};

TEST_P(ClangTreesTest, TheRuntimeAndLlvmCovTakeTheSum) {
  const RunResult result = Do(R"(
    compile job relative $FLAGS; run job runs/a 900 7; run job runs/b 100 30
    afdo_merge -q -o one runs/a; diff -r one runs/a
    afdo_merge -q -o m runs; afdo_show --check m >/dev/null
    use job m; ci/job/build/program 1 1; calls job
    afdo_show ci/job --function seldom | grep -A 1 function)");
  EXPECT_THAT(result, Succeeds());
  EXPECT_THAT(result.out,
              ContainsRegex("^1001 38\n.*seldom .*calc.c:3.*arcs: 38"));
  EXPECT_THAT(result.err, Not(HasSubstr("profiling:")));
}

TEST_P(ClangTreesTest, CheckoutsAreJoined) {
  MakeTwoJobs("absolute");
  EXPECT_THAT(Do("afdo_merge -o m 1 2"),
              IsRefusedWith("--path-prefix-map ci/job2=ci/job1"));
  EXPECT_EQ(Output("afdo_merge -o m 1 2 --for-build ci/job2; calls job2 m"),
            "1000 37\n");
}

INSTANTIATE_TEST_SUITE_P(, ClangTreesTest, ::testing::Values("408*", "B11*"));

}  // namespace
}  // namespace afdo
