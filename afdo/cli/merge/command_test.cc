#include "absl/strings/str_cat.h"
#include "afdo/testing/naive_gcov.h"
#include "afdo/testing/sandbox.h"

namespace afdo {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

class CommandTest : public SandboxTest {
 protected:
  CommandTest() {
    Write("a", Gcov("f head=1\n 1: 10 g:700\ng head=1\n 1: 1", Format::kGcov2));
    Write("b", Gcov("f\n 1: 20 g:200", Format::kGcov1));
  }
  NaiveProfile Out() const { return Load(Path("out")); }
  char VersionOfOut() const { return Read("out")[4]; }

  const NaiveProfile sum_ = Outline("f head=1\n 1: 30 g:900\ng head=1\n 1: 1");
};

TEST_F(CommandTest, MergesIntoTheNewestVersionAndReportsInOrder) {
  const RunResult result = Run("afdo_merge -o out b a");
  ASSERT_THAT(result, Succeeds());
  EXPECT_EQ(result.out, "");
  EXPECT_EQ(result.err,
            "Loaded b with 1 functions\nLoaded a with 2 functions\nMerged data "
            "has 2 functions\n");
  EXPECT_EQ(Out(), sum_);
  EXPECT_EQ(VersionOfOut(), 2);
  EXPECT_EQ(Run("afdo_merge -q -o out b a").err, "");
}

TEST_F(CommandTest, TakesTheCommandLineOfGccsMakefiles) {
  ASSERT_THAT(Run("afdo_merge a b --output_file out -gcov_version 0x1"),
              Succeeds());
  EXPECT_EQ(Out(), sum_);
  EXPECT_EQ(VersionOfOut(), 1);
}

TEST_F(CommandTest, AVersionWithoutFilesJoinsWhatThenCoincides) {
  Write("c", Gcov("f@a.c time=5\n 1: 1 g@a.c:1 g@b.c:2\nf@b.c\n 1: 2"));
  ASSERT_THAT(Run("afdo_merge --verbatim --gcov-version=2 -o out c"),
              Succeeds());
  EXPECT_EQ(Out(), Outline("f\n 1: 3 g:3"));
}

TEST_F(CommandTest, GccChoosesTheVersion) {
  for (const auto& [gcc, version] :
       {std::pair(7, 1), {11, 1}, {12, 2}, {15, 2}, {16, 3}}) {
    ASSERT_THAT(Run(absl::StrCat("afdo_merge -o out a --gcc ", gcc)),
                Succeeds());
    EXPECT_EQ(VersionOfOut(), version);
  }
  EXPECT_THAT(Run("afdo_merge -o out a --gcc 16 --gcov_version 2"),
              IsRefusedWith("--gcc 16 reads gcov version 3"));
}

TEST_F(CommandTest, WarnsOfLegacyOutputAndOnceOfSaturation) {
  Write("old",
        Gcov(absl::StrCat("f head=", kMaxGccCount, "\n 1: ", kMaxGccCount),
             Format::kGcovLegacy));
  const RunResult result =
      Run("cp old old2; afdo_merge -q --verbatim -o out old old2");
  EXPECT_THAT(result.err,
              ::testing::MatchesRegex(
                  "[^\n]*GCC 7 and "
                  "later[^\n]*--gcov_version[^\n]*\n[^\n]*saturated\n"));
  EXPECT_EQ(Out(), Load(Path("old")));
}

TEST_F(CommandTest, ReportsAdjustmentsInOneLineOrListsThem) {
  Write("c", Gcov("f.part.0\n 1: 1", Format::kGcov2));
  EXPECT_THAT(
      Run("afdo_merge -o out a c").err,
      AllOf(HasSubstr("Adjusted for GCC 12 to 15: 1 dotted name folded"),
            Not(HasSubstr("f.part.0"))));
  EXPECT_THAT(Run("afdo_merge --verbose -o out a c").err,
              HasSubstr("  f.part.0 -> f: "));
}

TEST_F(CommandTest, FittedFilesMergeAgainAsTheirInputsWould) {
  Write("x", Gcov("f@a.c\n 1: 1\n 2: f@b.c\n  1: 1\n 3: f@a.c"));
  Write("y", Gcov("f@b.c\n 1: 2 f@a.c:1"));
  Write("z", Gcov("f@a.c\n 1: 4\nf.part.0@c.c\n 1: 8"));
  EXPECT_THAT(Run("afdo_merge -o xy x y && afdo_merge -o staged z xy && "
                  "afdo_merge -o out x y z && cmp staged out"),
              Succeeds());
  EXPECT_EQ(Out(),
            NaiveMerge({Load(Path("x")), Load(Path("y")), Load(Path("z"))}));
}

TEST_F(CommandTest, RefusesMistakesWithoutTouchingAnything) {
  EXPECT_THAT(Run("afdo_merge a b"),
              IsRefusedWith("no output file; use -o FILE"));
  EXPECT_THAT(Run("afdo_merge -o out"), IsRefusedWith("no input"));
  EXPECT_THAT(Run("afdo_merge -o out a --job 2"),
              IsRefusedWith("did you mean --jobs?"));
  EXPECT_THAT(Run("afdo_merge -o out a missing"),
              IsRefusedWith("missing: cannot open: No such file"));
  EXPECT_THAT(Run("afdo_merge -o nowhere/out a"),
              IsRefusedWith("nowhere/out: cannot create"));
  EXPECT_THAT(Run("afdo_merge -o . a"), IsRefusedWith("Is a directory"));
  EXPECT_THAT(Run("afdo_merge -o out - - <a"), IsRefusedWith("only once"));
  EXPECT_THAT(Run("afdo_merge -o out --manifest out/m.json a"),
              IsRefusedWith("out/m.json: cannot create"));
  EXPECT_THAT(List(), ElementsAre("a", "b"));
}

TEST_F(CommandTest, WritesOnlyTextToATerminal) {
  EXPECT_THAT(Run("script -qec 'afdo_merge -o - a' /dev/null >&2"),
              IsRefusedWith("standard output is a terminal"));
  EXPECT_THAT(Run("script -qec 'afdo_merge --text -o - a' /dev/null"),
              Succeeds());
}

TEST_F(CommandTest, PrintsHelpAndVersion) {
  EXPECT_THAT(Run("afdo_merge -h").out,
              AllOf(StartsWith("Usage: afdo_merge"), HasSubstr("Examples:")));
  EXPECT_THAT(Run("afdo_merge -v").out, StartsWith("afdo_merge 0."));
}

TEST_F(CommandTest, AnEmptyOutputMustBeAllowed) {
  Write("empty", Gcov(""));
  EXPECT_THAT(Run("afdo_merge -o out empty"),
              AllOf(IsRefusedWith("empty has no functions"),
                    IsRefusedWith("--allow-empty")));
  EXPECT_FALSE(Exists("out"));
  ASSERT_THAT(Run("afdo_merge -o out empty --allow-empty"), Succeeds());
  EXPECT_EQ(Out(), NaiveProfile());
}

TEST_F(CommandTest, WorksInPipes) {
  for (const char* flags : {"", "--failure-mode=all"}) {
    ASSERT_THAT(Run(absl::StrCat(
                    "set -o pipefail; cat a | afdo_merge -o - - <(gzip <b) ",
                    flags, " | cat >out")),
                Succeeds());
    EXPECT_EQ(Out(), sum_);
  }
}

TEST_F(CommandTest, ATerminalGetsABarForManyInputs) {
  const std::string shown =
      Run("mkdir d; for i in {1..30}; do cp a d/$i.gcov; done; script -qec "
          "'afdo_merge -o out d' /dev/null")
          .out;
  EXPECT_THAT(shown, AllOf(HasSubstr("/30 inputs"), Not(HasSubstr("Loaded")),
                           HasSubstr("\033[KMerged data has 2")));
}

TEST_F(CommandTest, NamesStayTextInMessages) {
  Write("c\033[2J", Gcov("f.\033]0;x\n 1: 1", Format::kGcov2));
  EXPECT_THAT(Run("afdo_merge --verbose -o out c*").err,
              AllOf(Not(HasSubstr("\033")), HasSubstr("f.\\x1b]0;x")));
}

}  // namespace
}  // namespace afdo
