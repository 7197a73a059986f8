#include <csignal>

#include "absl/strings/str_cat.h"
#include "afdo/testing/naive_gcov.h"
#include "afdo/testing/sandbox.h"

namespace afdo {
namespace {

using ::testing::StartsWith;

class SafetyTest : public SandboxTest {
 protected:
  SafetyTest() {
    Write("a", Gcov("f\n 1: 1"));
    Write("out", "old");
  }
  void ExpectNothingChanged() const {
    EXPECT_EQ(Read("out"), "old");
    EXPECT_THAT(List(), ::testing::Each(::testing::Not(StartsWith("."))));
  }
};

TEST_F(SafetyTest, ABadLastInputChangesNothing) {
  EXPECT_THAT(Run("head -c 100 a >cut; afdo_merge -o out a a cut"),
              IsRefusedWith("cut: byte "));
  ExpectNothingChanged();
}

TEST_F(SafetyTest, AFullDiskChangesNothing) {
  EXPECT_THAT(Run("ulimit -f 1; afdo_merge -o out a"),
              IsRefusedWith("out: cannot write"));
  EXPECT_THAT(Run("afdo_merge -o /dev/full a"), IsRefusedWith("No space left"));
  ExpectNothingChanged();
}

TEST_F(SafetyTest, ASignalChangesNothing) {
  ASSERT_THAT(Run("mkfifo slow"), Succeeds());
  for (const int signal : {SIGHUP, SIGTERM, SIGKILL}) {
    // Opening the pipe waits until the merge has created its output.
    EXPECT_EQ(Run(absl::StrCat("afdo_merge -o out a slow & exec 3>slow; kill -",
                               signal, " $!; wait $!"))
                  .status,
              128 + signal);
    ExpectNothingChanged();
  }
}

TEST_F(SafetyTest, MergesIntoOneRunningTotalLoseNothing) {
  ASSERT_THAT(Run("cp a total; for i in {1..24}; do afdo_merge -q -o total "
                  "total a & done; wait;"
                  "flock total afdo_merge -o total total a"),
              Succeeds());
  EXPECT_EQ(Load(Path("total")), Outline("f\n 1: 26"));
}

TEST_F(SafetyTest, ADamagedRunningTotalIsNotSkippedAndReplaced) {
  EXPECT_THAT(Run("afdo_merge --failure-mode=all -o out out a"),
              IsRefusedWith("its counts would be lost"));
  ExpectNothingChanged();
}

TEST_F(SafetyTest, KeepsSymlinksAndPermissions) {
  const RunResult result = Run(R"(
    set -e; umask 027; chmod 604 out; mkdir d; ln -s ../out d/link; ln -s new dangling
    afdo_merge -o d/link a; afdo_merge -o dangling a; cmp out new
    stat -c '%F %a' d/link out dangling new)");
  EXPECT_EQ(result.out,
            "symbolic link 777\nregular file 604\nsymbolic link 777\nregular "
            "file 640\n")
      << result;
}

TEST_F(SafetyTest, WritesStraightToStandardOutputAndPipes) {
  ASSERT_THAT(
      Run("set -e; afdo_merge -o plain a; afdo_merge -o /dev/stdout a >>out;"
          "mkfifo pipe; afdo_merge -o pipe a & cmp pipe plain; test -p pipe"),
      Succeeds());
  EXPECT_EQ(Read("out"), "old" + Read("plain"));
}

TEST_F(SafetyTest, MessagesNeverLandInAFileWhenStandardStreamsAreClosed) {
  ASSERT_THAT(Run("set -e; afdo_merge -o total a 2>&-; afdo_merge -j1 -o total "
                  "a total <&- >&- 2>&-"),
              Succeeds());
  EXPECT_EQ(Load(Path("total")), Outline("f\n 1: 2"));
  EXPECT_THAT(Run("afdo_merge -o - a >&-"),
              IsRefusedWith("standard output: cannot write"));
}

TEST_F(SafetyTest, TwoFirstMergesIntoOneTotalLoseNothing) {
  // The first has found no total, and waits at the pipe while the second runs.
  ASSERT_THAT(Run(R"(set -e; mkfifo slow
    add() { afdo_merge -j1 --failure-mode=all -o total total "$@"; }
    add a slow & exec 3>slow; head -c 8 a >&3
    add a 3>&- & sleep 0.3; tail -c +9 a >&3; exec 3>&-; wait)"),
              Succeeds());
  EXPECT_EQ(Load(Path("total")), Outline("f\n 1: 3"));
}

TEST_F(SafetyTest, TwoFirstStreamsIntoOneTotalLoseNothing) {
  EXPECT_THAT(Run(absl::StrCat("set -e; cp '",
                               Runfile("tools/fuzz/corpus/gcda/stream"), R"(' s
    (sleep 0.3; cat s) | afdo_merge merge-stream -o total &
    afdo_merge merge-stream -o total s; wait $!
    afdo_merge -o expected s s; diff -r expected total)")),
              Succeeds());
}

}  // namespace
}  // namespace afdo
