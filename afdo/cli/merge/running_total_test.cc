#include "absl/strings/str_cat.h"
#include "afdo/testing/naive_gcov.h"
#include "afdo/testing/sandbox.h"

namespace afdo {
namespace {

class RunningTotalTest : public SandboxTest {
 protected:
  RunningTotalTest() { Write("one", Gcov("f\n 1: 1")); }
  NaiveProfile After(absl::string_view script) const {
    EXPECT_THAT(Run(absl::StrCat("set -e; ", script)), Succeeds());
    return Load(Path("total"));
  }
};

TEST_F(RunningTotalTest, OneThatTheShellOpenedIsReadAsItIsUnderTheLock) {
  EXPECT_EQ(
      After("cp one total; { afdo_merge -o total total one; afdo_merge -o "
            "total - one; afdo_merge -o total /dev/fd/3 one; } <total 3<total"),
      Outline("f\n 1: 4"));
  EXPECT_EQ(After("for i in {1..20}; do afdo_merge -q -o total - one <total & "
                  "done; wait"),
            Outline("f\n 1: 24"));
}

TEST_F(RunningTotalTest, OneThatIsPipedInNeverUndoesAnotherJob) {
  EXPECT_EQ(After("cp one total; for i in 1 2 3; do cat total | afdo_merge -o "
                  "total - one; done"),
            Outline("f\n 1: 4"));
  // The other job ends after `cat`, and before the pipe's reader starts.
  const std::string race =
      "mkfifo go; { cat total; sleep 0.05; afdo_merge -o total total one; echo "
      ">go; } | { read <go; rm go; afdo_merge -o total - ";
  EXPECT_THAT(Run(race + "one; }"), IsRefusedWith("name it as an input"));
  EXPECT_EQ(Load(Path("total")), Outline("f\n 1: 5"));
  EXPECT_EQ(After(race + "total; }"), Outline("f\n 1: 11"));
}

TEST_F(RunningTotalTest, KeepsItsFormatUnlessAnOptionSaysOtherwise) {
  Write("total", Gcov("f\n 1: 1", Format::kGcov2));
  for (const char* options : {"", "--format=gcov"}) {
    After(absl::StrCat("afdo_merge -o total total one ", options));
    EXPECT_EQ(Read("total")[4], 2);
  }
  EXPECT_EQ(After("afdo_merge -o total total one --gcc 16"),
            Outline("f\n 1: 4"));
  EXPECT_EQ(Read("total")[4], 3);
  Write("total", "f:1:0\n 1: 1\n");
  After(
      "afdo_merge --extbinary -o upload total; afdo_merge -o total total "
      "upload");
  EXPECT_EQ(Read("total"), "f:2:0\n 1: 2\n");
}

TEST_F(RunningTotalTest, UnderSharesItStaysAtTheSizeThatARoundNeeds) {
  Write("round", Gcov("f\n 1: 1000"));
  const std::string add =
      "afdo_merge -q --normalize -o total --weighted-input=90,total "
      "--weighted-input=10,";
  EXPECT_EQ(
      After("cp round total; for i in {1..20}; do " + add + "round; done"),
      Outline("f\n 1: 10000"));
  EXPECT_EQ(After(add + "one"), Outline("f\n 1: 5000"));
}

TEST_F(RunningTotalTest, OldCountsFadeTo1AndNewOnesBuildUp) {
  for (const auto& [weight, steady] : {std::pair("0.9", 6), {"0.99", 50}}) {
    Write("total", Gcov("old head=50\n 1: 50 g:7\n 2: 0"));
    EXPECT_EQ(
        After(absl::StrCat(
            "for i in {1..55}; do afdo_merge -q -o total --weighted-input=",
            weight, ",total one; done")),
        Outline(absl::StrCat("old head=1\n 1: 1 g:1\n 2: 0\nf\n 1: ", steady)));
  }
  Write("total", Gcov("old\n 1: 10"));
  EXPECT_EQ(After("afdo_merge -o total --weighted-input=0.7,total"),
            Outline("old\n 1: 7"));
}

TEST_F(RunningTotalTest, IsNeverScaled) {
  Write("total", "f:3000000000:0\n 1: 3000000000\n");
  EXPECT_EQ(Run("cp total upload; afdo_merge -q -o total total").err, "");
  EXPECT_THAT(Run("afdo_merge -q -o total total upload").err,
              ::testing::HasSubstr("a scaled copy: afdo_merge -o COPY total"));
  EXPECT_EQ(Read("total"), "f:6000000000:0\n 1: 6000000000\n");
  EXPECT_THAT(Run("afdo_merge -o COPY total && afdo_show --check COPY"),
              Succeeds());
}

// testdata/released/README.md says how these were made.
TEST_F(RunningTotalTest, GoesOnFromWhatRelease020Wrote) {
  ASSERT_THAT(
      Run(absl::StrCat(
          "cp -RL '", Runfile("testdata"),
          "' . && chmod -R u+w . && cp -R testdata/released/0.2.0/. .")),
      Succeeds());
  EXPECT_EQ(
      After("cp fitted.gcov total; afdo_merge -o total total fitted.gcov"),
      Outline("f@a.c head=2\n 1: 20\nf@b.c head=4\n 1: 40"));
  EXPECT_THAT(Run(R"(set -e; afdo_merge --verbatim -o flat testdata/{a,b,a}.gcov
    afdo_merge --verbatim -o total.gcov total.gcov testdata/a.gcov; cmp flat total.gcov
    afdo_merge --text -o flat testdata/llvm/{monday,tuesday}.txt; afdo_merge --text -o - total.afdo | cmp - flat
    touch killed/.afdo_merge-journal; afdo_merge -o killed killed; rm -r killed/notes
    afdo_merge -o old testdata/gcda/gcc12/a; diff -r old killed)"),
              Succeeds());
}

}  // namespace

}  // namespace afdo
