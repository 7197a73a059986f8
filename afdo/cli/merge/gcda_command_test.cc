#include <csignal>

#include "absl/strings/str_cat.h"
#include "afdo/formats/gcda/gcda_tree.h"
#include "afdo/formats/gcda/gcda_writer.h"
#include "afdo/testing/naive_gcov.h"
#include "afdo/testing/sandbox.h"
#include "afdo/testing/status_matchers.h"

namespace afdo {
namespace {

using ::testing::HasSubstr;

// a, b and c are trees, and `sum` is the merge of a and b.
class GcdaCommandTest : public SandboxTest {
 protected:
  GcdaCommandTest() {
    Write("sampled", Gcov("f\n 1: 1"));
    EXPECT_THAT(Check(absl::StrCat("cp -RL '", Runfile("testdata/gcda/gcc13"),
                                   "'/{a,b,c} .; chmod -R u+w .;"
                                   "afdo_merge -o sum a b")),
                Succeeds());
  }
  void TearDown() override {
    EXPECT_EQ(Run("find . -name '.afdo_merge*'").out, "");
  }

  RunResult Check(absl::string_view script) const {
    return Run(absl::StrCat("set -eo pipefail\n", script));
  }
  Count Runs(absl::string_view file) const {
    return Unwrap(LoadGcdaTree(Path(file))).at("").summaries.at(0).runs;
  }
  // What a target without files sends for one run.
  std::string Stream(absl::string_view tree, const std::string& prefix) const {
    std::string stream;
    RawVector<char> buffer;
    for (auto& [path, file] : Unwrap(LoadGcdaTree(Path(tree)))) {
      const std::string name = prefix + path + '\0';
      const uint32_t words[] = {0x6763666e, file.header.version,
                                static_cast<uint32_t>(name.size())};
      file.summaries.clear();
      stream.append(reinterpret_cast<const char*>(words), sizeof words);
      absl::StrAppend(&stream, name, EncodeGcda(file, buffer));
    }
    return stream;
  }
};

TEST_F(GcdaCommandTest, MergesTreesAndReportsEach) {
  EXPECT_EQ(Run("afdo_merge -o out/ a b/ c").err,
            "Loaded a with 56 functions\nLoaded b/ with 56 functions\n"
            "Loaded c with 56 functions\nMerged data has 56 functions\n");
  EXPECT_EQ(Runs("out/lib/work.gcda"), 3);
}

TEST_F(GcdaCommandTest, MergesFilesAndPipesOfAnyNameToAFile) {
  EXPECT_THAT(Check(R"(
    cp a/main.gcda plain; afdo_merge -o out plain b/main.gcda; cmp out sum/main.gcda
    gzip <plain | afdo_merge -o - - <(cat b/main.gcda) | cmp - out
    mkfifo pipe; cat plain >pipe & afdo_merge -o out.gz --normalize pipe - <plain
    afdo_merge -o - plain plain | cmp - <(zcat out.gz))"),
              Succeeds());
}

TEST_F(GcdaCommandTest, TakesGcovToolsCommandLines) {
  EXPECT_THAT(Check(R"(
    afdo_merge merge -v a b; diff -r merged_profile sum
    afdo_merge merge a b -o out -w 2,1; afdo_merge -o aab a a b; diff -r out aab
    afdo_merge rewrite a -s 2; afdo_merge -o aa a a; diff -r rewrite_profile aa
    afdo_merge rewrite aa -o half --scale 1/2; afdo_merge -o one a; diff -r half one
    afdo_merge rewrite a -o top -n 420; diff -r top aa)"),
              Succeeds());
}

TEST_F(GcdaCommandTest, OnlyScalingAndAFadingTotalRound) {
  for (const char* rounds : {"-o out a -s 0.5", "-o sum -w 0.5,1 sum a"}) {
    EXPECT_THAT(Run(absl::StrCat("afdo_merge -q ", rounds)).err,
                HasSubstr("compile with -fprofile-correction"));
  }
  const RunResult whole = Check(R"(
    afdo_merge -q -o out -w 0.75,0.25 a b; afdo_merge -q -o 31 -w 3,1 a b; diff -r out 31
    cp -R a twin; afdo_merge -q -o out -w 0.1,0.9 -s 1 a twin
    mv a 2026-01-01; mv b 2020-01-01; afdo_merge -q -o aged --half-life 7 202*)");
  EXPECT_THAT(whole, Succeeds());
  EXPECT_EQ(whole.err, "");
  EXPECT_EQ(Runs("aged/main.gcda"), 4097);
  EXPECT_THAT(Run("afdo_merge -o out -w 1e-8,1 twin c").err,
              HasSubstr("took sum_max past 2^32-1"));
}

TEST_F(GcdaCommandTest, GoesOnWithoutAnEmptyFile) {
  ASSERT_THAT(Check(": >c/main.gcda; : >c/only.gcda; afdo_merge -o abc a b c"),
              Succeeds());
  for (const char* options :
       {"", "--failure-mode=all", "--for-build a", "--manifest m.json"}) {
    const RunResult result = Check(absl::StrCat(
        "afdo_merge -o out a b c ", options, "; diff -r out abc; ls out"));
    EXPECT_EQ(result.out, "lib\nmain.gcda\n") << result;
    EXPECT_THAT(result.err,
                HasSubstr("warning: went on without 2 empty .gcda files, as a "
                          "killed program leaves: c/main.gcda"));
  }
  EXPECT_EQ(Runs("out/main.gcda"), 2);
  EXPECT_EQ(Runs("out/lib/work.gcda"), 3);
  EXPECT_THAT(Check(R"(
    afdo_merge -o one {c,a,b}/main.gcda; cmp one sum/main.gcda
    afdo_merge -o c c a; test -e c/only.gcda; test -s c/main.gcda)"),
              Succeeds());
  EXPECT_THAT(Run("afdo_merge -o none c/only.gcda"),
              IsRefusedWith("no .gcda file is left to write"));
  EXPECT_FALSE(Exists("none"));
}

TEST_F(GcdaCommandTest, NamesTheFilesOfAnOldGcc) {
  Write("old.bin", std::string("adcg*704\0\0\0\0\0\0\0\xa3\x09\0\0\0", 20));
  EXPECT_THAT(Run("afdo_merge -o out old.bin"),
              IsRefusedWith("this is a .gcda file of GCC 4.7"));
}

// A file of one indirect call, which has seen `targets`.
std::string CallSite(const std::vector<ValueCount>& targets) {
  GcdaFile file = {.header = {.version = 0x4232322a},
                   .summaries = {{.runs = 1}},
                   .indexes = 1 << 4};
  ValueSite site = {.values = targets};
  for (const ValueCount& target : targets) site.total += target.count;
  EncodeValueSite(CounterRule::kTop32, site, file.counters);
  file.records.push_back({4, static_cast<uint32_t>(file.counters.size()), 0});
  file.functions.push_back({false, 1, 2, 3, 0, 1});
  RawVector<char> buffer;
  return std::string(EncodeGcda(file, buffer));
}

TEST_F(GcdaCommandTest, ARunningTotalFadesTo1) {
  Write("total", CallSite({{111, 5}}));
  Write("new", CallSite({{222, 100}}));
  ASSERT_THAT(
      Check("for i in {1..4}; do afdo_merge -o total -w 0.9,1 total new; done"),
      Succeeds());
  const GcdaFile total = Unwrap(LoadGcdaTree(Path("total"))).at("");
  EXPECT_THAT(absl::MakeSpan(total.counters).last(4),
              ::testing::ElementsAre(222, 344, 111, 1));
}

TEST_F(GcdaCommandTest, AFullTableAdmitsATargetThatKeepsComing) {
  std::vector<ValueCount> targets;
  for (int64_t id = 1; id <= 32; ++id) targets.push_back({id, 100});
  Write("total", CallSite(targets));
  Write("staged", CallSite(targets));
  Write("run", CallSite({{77, 90}}));
  ASSERT_THAT(Check(R"(for i in {1..20}; do
    afdo_merge -q -o total total run; afdo_merge -q -o next staged run; mv next staged
    done)"),
              Succeeds());
  // The first round is a plain cut, and the second wears the old targets down.
  for (const char* name : {"total", "staged"}) {
    const GcdaFile file = Unwrap(LoadGcdaTree(Path(name))).at("");
    const ValueSite site = file.ValueSitesOf(file.records.at(0)).at(0);
    EXPECT_EQ(site.total, 3200 + 20 * 90);
    EXPECT_THAT(site.values, ::testing::ElementsAre(ValueCount{77, 18 * 90}));
  }
}

TEST_F(GcdaCommandTest, AStreamOfRunsEqualsTheirTrees) {
  Write("ab", Stream("a", "/") + Stream("b", "/"));
  Write("b.stream", Stream("b", "../../"));
  EXPECT_THAT(Check(R"(
    afdo_merge -o 1 ab; diff -r 1 sum
    cat ab | afdo_merge -o 2 -; diff -r 2 sum
    afdo_merge -o 3 a b.stream; diff -r 3 sum
    mkdir 5; gzip <ab | afdo_merge -o 5 5 -; diff -r 5 sum
    afdo_merge merge-stream -o 4 <ab; diff -r 4 sum
    afdo_merge merge-stream -o a b.stream; diff -r a sum)"),
              Succeeds());
}

TEST_F(GcdaCommandTest, RunsThatShareNoObjectMustBeNamed) {
  ASSERT_THAT(Check(R"(
    mkdir -p runs/{1,2} prefixed/{x,y}"$PWD" tree/{x,y}
    for top in runs/1 prefixed/x"$PWD" tree/x; do cp a/main.gcda "$top"; done
    for top in runs/2 prefixed/y"$PWD" tree/y; do cp -R a/lib "$top"; done)"),
              Succeeds());
  EXPECT_THAT(Run("afdo_merge -o out runs"), IsRefusedWith("as in runs/*"));
  EXPECT_THAT(Run("afdo_merge -o out prefixed"), IsRefusedWith("prefixed/*"));
  EXPECT_THAT(Check(R"(
    afdo_merge -o 1 runs/*; test -f 1/main.gcda -a -f 1/lib/work.gcda
    afdo_merge -o 2 --keep-paths runs; test -f 2/1/main.gcda
    afdo_merge -o 3 tree; test -f 3/x/main.gcda)"),
              Succeeds());
}

TEST_F(GcdaCommandTest, AFirstStreamStartsADurableTree) {
  EXPECT_THAT(Run("afdo_merge merge-stream -o s a/main.gcda"),
              IsRefusedWith("a single .gcda file has no place"));
  EXPECT_THAT(Run("afdo_merge merge-stream --failure-mode=warn --allow-empty "
                  "-o s </dev/null && rmdir s"),
              Succeeds());
  // LeakSanitizer cannot run under ptrace.
  EXPECT_THAT(Run("ASAN_OPTIONS=detect_leaks=0 strace -f -e trace=syncfs "
                  "afdo_merge merge-stream -o s a")
                  .err,
              ::testing::HasSubstr("syncfs("));
}

TEST_F(GcdaCommandTest, AStreamCannotFollowALinkOutOfTheOutput) {
  Write("stream", Stream("a", "link/"));
  EXPECT_THAT(Run("mkdir out outside; ln -s ../outside out/link;"
                  "afdo_merge -o out stream"),
              IsRefusedWith("out/link: cannot write: it is a symbolic link"));
  EXPECT_EQ(Run("ls outside").out, "");
}

TEST_F(GcdaCommandTest, RefusesWhatMakesNoSense) {
  Write("stream", Stream("a", "/"));
  ASSERT_THAT(Check("mkdir empty dir; cp sampled dir/x.afdo"), Succeeds());
  const std::pair<const char*, const char*> cases[] = {
      {"a sampled",
       "sampled: this is a sampled profile, which cannot be mixed"},
      {"sampled a --failure-mode=all", "cannot be mixed"},
      {"sampled a/main.gcda --failure-mode=all", "cannot be mixed"},
      {"sampled stream", "cannot be mixed"},
      {"dir a", "dir/x.afdo: this is a sampled profile"},
      {"a b/main.gcda", "b/main.gcda is a single .gcda file"},
      {"empty a", "empty: the directory holds no .gcda files"},
      {"a --gcc 12", "--gcc is only for sampled profiles"},
      {"a --top-functions 1", "--top-functions is only for sampled profiles"},
      {"sampled --scale 2", "--scale is only for instrumented .gcda profiles"},
      {"typo -w 2", "typo: cannot open"},
      {"a b -w 1", "--weight has 1 weight for 2 inputs"},
      {"-w 2 --weighted-input=3,a", "a has a weight already"},
      {"a -w 0", "no .gcda file is left to write"},
      {"a -s 1/0", "'1/0' is not a number or a fraction"},
      {"a -s 2 -n 5", "exclude each other"}};
  for (const auto& [arguments, message] : cases) {
    EXPECT_THAT(Run(absl::StrCat("afdo_merge -o out ", arguments)),
                IsRefusedWith(message));
    EXPECT_FALSE(Exists("out"));
  }
  EXPECT_THAT(Run("afdo_merge -o - a"), IsRefusedWith("standard output"));
  EXPECT_THAT(Run("afdo_merge -o sampled a"), IsRefusedWith("Not a directory"));
}

TEST_F(GcdaCommandTest, LeavesOutADamagedTreeWhole) {
  ASSERT_THAT(Check("truncate -s 90 c/main.gcda; cp b/main.gcda c/extra.gcda"),
              Succeeds());
  const RunResult result = Check(
      "afdo_merge --failure-mode=all -o out missing c a b; diff -r out sum");
  EXPECT_THAT(result, Succeeds());
  EXPECT_THAT(result.err, HasSubstr("skipped c/main.gcda: byte 90: truncated"));
  EXPECT_THAT(Run("afdo_merge --failure-mode=all -o c c a"),
              IsRefusedWith("its counts would be lost"));
}

TEST_F(GcdaCommandTest, AgesListedTrees) {
  ASSERT_THAT(Check(R"(
    mv a 2026-01-01; mv b 2026-01-08; mv c 2025-01-01
    printf '8,2026-01-01\r\n2026-01-08\r\n2025-01-01\r\n' >list
    afdo_merge -o out -f list --half-life 7 --max-age 30)"),
              Succeeds());
  EXPECT_EQ(Runs("out/main.gcda"), 5);
}

TEST_F(GcdaCommandTest, TheManifestDescribesTreesAsSha256sumDoes) {
  EXPECT_THAT(Check(R"(
    afdo_merge -o out a b --manifest m.json
    for tree in a b out; do
      grep $(cd $tree; sha256sum lib/work.gcda main.gcda | sha256sum | cut -c-64) m.json
      grep "size\": $(cat $tree/lib/work.gcda $tree/main.gcda | wc -c)," m.json
    done
    afdo_merge -o out b a --manifest - | cmp - m.json; grep gcda-13.4 m.json
    afdo_merge -o one a/main.gcda - <b/main.gcda --manifest m.json
    for file in one {a,b}/main.gcda; do grep $(sha256sum <$file | cut -c-64) m.json; done)"),
              Succeeds());
}

TEST_F(GcdaCommandTest, KeepsTheUsersFilesAndPermissions) {
  Write("a/lib/work.c.gcov", "        -:    0:Source:work.c\n");
  const RunResult result = Check(R"(
    cp -R c out; chmod 750 out/lib; chmod 604 out/main.gcda; ln -s out link
    afdo_merge -q -o link a b; diff -r out sum; stat -c %a out/lib out/main.gcda
    echo mine >out/lib/notes; mv out/main.gcda out/old.gcda
    afdo_merge -q -o out a b c; cat out/lib/notes; ls out
    cd c; afdo_merge -q -o . . ../a ../b; cmp main.gcda ../out/main.gcda)");
  EXPECT_THAT(result, Succeeds());
  EXPECT_EQ(result.out, "750\n604\nmine\nlib\nmain.gcda\nold.gcda\n");
  EXPECT_THAT(result.err, HasSubstr("out keeps 1 .gcda file that this merge "
                                    "did not write, such as old.gcda"));
}

TEST_F(GcdaCommandTest, AnOutputInsideAnInputIsNotPartOfIt) {
  EXPECT_THAT(Check("for i in 1 2; do afdo_merge -o a/out a b; done;"
                    "diff -r a/out sum"),
              Succeeds());
}

TEST_F(GcdaCommandTest, MergesIntoOneRunningTotalLoseNothing) {
  ASSERT_THAT(Check(R"(
    mkdir total; cp b/main.gcda one.gcda
    for i in {1..8}; do afdo_merge -q -o total total a & done; wait
    timeout 60 flock total afdo_merge -o total total a; touch total/main.o
    for i in {1..8}; do afdo_merge -q -o total total a & done; wait
    afdo_merge -o one.gcda one.gcda a/main.gcda)"),
              Succeeds());
  EXPECT_EQ(Runs("total/main.gcda"), 17);
  EXPECT_EQ(Runs("total/lib/work.gcda"), 17);
  EXPECT_EQ(Runs("one.gcda"), 2);
}

TEST_F(GcdaCommandTest, AFailureChangesNothing) {
  ASSERT_THAT(Check("cp -R sum old; truncate -s 90 c/main.gcda"), Succeeds());
  for (const char* output : {"sum", "new"}) {
    EXPECT_THAT(Run(absl::StrCat("afdo_merge a c -o ", output)),
                IsRefusedWith("c/main.gcda: byte 90"));
    EXPECT_THAT(Run(absl::StrCat("ulimit -f 2; afdo_merge a -o ", output)),
                IsRefusedWith("lib/work.gcda: cannot write"));
  }
  EXPECT_THAT(Check("diff -r sum old; test ! -e new"), Succeeds());
}

TEST_F(GcdaCommandTest, ASignalChangesNothing) {
  // The merge waits at this pipe, after it has written lib/work.gcda.
  ASSERT_THAT(Check("cp -R sum old; mkfifo pipe; ln -sf ../pipe c/main.gcda"),
              Succeeds());
  for (const int signal : {SIGHUP, SIGTERM, SIGKILL}) {
    EXPECT_EQ(Run(absl::StrCat("afdo_merge -j1 -o sum a c & exec 3>pipe;"
                               "ls .afdo_merge.*/lib/work.gcda && kill -",
                               signal, " $!; wait $!"))
                  .status,
              128 + signal);
    EXPECT_THAT(Check("diff -r sum old"), Succeeds());
  }
  // Only SIGKILL leaves the hidden directory.
  EXPECT_EQ(Run("ls -d .afdo_merge.* | wc -l; rm -r .afdo_merge.*").out, "1\n");
}

TEST_F(GcdaCommandTest, FilesThatWereMovedInGoBackAfterAFailure) {
  // While the merge waits, a directory takes the name of its last file.
  const RunResult result = Run(R"(
    touch sum/notes; cp -R sum old; mkfifo pipe; ln -s ../pipe c/z.gcda
    mkdir c/new; cp a/main.gcda c/new/other.gcda
    afdo_merge -o sum c & exec 3>pipe
    mkdir sum/z.gcda; cat a/main.gcda >&3; exec 3>&-; wait $!)");
  EXPECT_THAT(result, IsRefusedWith("sum/z.gcda: cannot replace"));
  EXPECT_THAT(Check("rmdir sum/z.gcda; diff -r sum old"), Succeeds());
}

}  // namespace
}  // namespace afdo
