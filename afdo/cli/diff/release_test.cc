// What a release job sees of afdo_diff: its log, its inputs and its gates.

#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "afdo/testing/naive_gcov.h"
#include "afdo/testing/sandbox.h"

namespace afdo {
namespace {

using ::nlohmann::json;
using ::testing::AllOf;
using ::testing::Each;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Le;
using ::testing::Not;
using ::testing::SizeIs;

// Functions of different shapes, one of which is too small to have any.
std::string Program(absl::string_view prefix, int noise = 0) {
  return absl::StrCat(
      prefix, "open:1:1\n 1: ", 900 + noise, "\n 2: 500\n 4: 70 ", prefix,
      "tiny:70\n 7: 9\n", prefix, "close:1:1\n 1: 20\n 3: ", 300 + noise,
      "\n 5: 40\n 6: 41\n 8: ", prefix, "inlined:1\n  1: 60\n", prefix,
      "tiny:1:1\n 0: 70\n", prefix, "twin:1:1\n 0: 70\n");
}

class ReleaseTest : public SandboxTest {
 protected:
  std::string Out(absl::string_view script) const { return Run(script).out; }
  json Diff(absl::string_view arguments) const {
    return json::parse(Out(absl::StrCat("afdo_diff --json ", arguments)));
  }
  static auto HasLinesUpTo(size_t width) {
    return ::testing::ResultOf(
        [](const std::string& text) {
          return std::vector<std::string>(absl::StrSplit(text, '\n'));
        },
        Each(SizeIs(Le(width))));
  }
};

TEST_F(ReleaseTest, TheLogIsShortWhateverTheNames) {
  const std::string type(900, 'T');
  for (const int side : {0, 1}) {
    std::string text;
    for (int i = 100; i < 300; ++i) {
      const int id = i < 200 ? i : i + side * 100;
      const std::string name = absl::StrCat("_ZN3gui5TableI903", type, id,
                                            "E80", std::string(80, 'm'), "Ev");
      absl::StrAppend(&text, name, ":1:1\n ", id, ": ",
                      i % 2 == side ? 9000 : 1, "\n 1: 5 ", name, side, ":5\n");
    }
    Write(absl::StrCat(side), text);
  }
  const std::string log = Out("afdo_diff --min-overlap 0.9 0 1");
  EXPECT_THAT(log, AllOf(SizeIs(Le(8000)), HasLinesUpTo(160),
                         HasSubstr("Table::mmm"), HasSubstr("Call sites"),
                         EndsWith("is below --min-overlap 0.9\n")));
  EXPECT_THAT(Out("COLUMNS=72 afdo_diff 0 1; COLUMNS=72 afdo_show 0"),
              HasLinesUpTo(72));
  EXPECT_THAT(Out("afdo_show 0; afdo_show --function 150 0"),
              HasLinesUpTo(160));
  for (const char* command :
       {"afdo_diff --full-names 0 1", "afdo_diff --json 0 1",
        "afdo_show --full-names 0", "COLUMNS=72 afdo_show --all 0"})
    EXPECT_THAT(Out(command), HasSubstr(type)) << command;
}

TEST_F(ReleaseTest, ManyInputsFitTheLogToo) {
  for (int i = 0; i < 150; ++i)
    Write(absl::StrCat("hosts/a-host-with-a-long-name-", i), Program("", i));
  EXPECT_THAT(Out("afdo_diff hosts"),
              AllOf(SizeIs(Le(8000)), HasSubstr("more; --top 0 lists all")));
  EXPECT_EQ(Out("afdo_diff --top 0 hosts | grep -c hosts/"), "150\n");
}

TEST_F(ReleaseTest, AGateEndsWithItsVerdict) {
  Write("a", "f:1:1\n 1: 3 g:3 h:1\n 2: 1\n");
  Write("b", "f:1:1\n 1: 1 g:1 h:1\n 2: 2\n");
  Write("callless", "f:1:1\n 1: 3\n 2: 1\n");
  const auto gate = [&](absl::string_view arguments) {
    return Out(absl::StrCat("afdo_diff -q ", arguments, "; echo $?"));
  };
  EXPECT_EQ(gate("--min-overlap 0.58333 a b"),
            "Passed: the overlap by position, 0.58333, is at least "
            "--min-overlap 0.58333\n0\n");
  EXPECT_EQ(gate("--min-call-overlap 0.8 a b"),
            "Failed: the overlap by call, 0.7500, is below --min-call-overlap "
            "0.8\n1\n");
  EXPECT_EQ(gate("a callless"),
            "Overlap:         1.0000 by function, 1.0000 by position, 0.0000 "
            "by call\n0\n");
  EXPECT_EQ(gate("--min-call-overlap 0.5 a a callless"),
            "Failed: the lowest overlap by call, 0.0000, is below "
            "--min-call-overlap 0.5, in callless (1 of 3 inputs below)\n1\n");
  EXPECT_EQ(gate("--min-call-overlap 1 callless callless"),
            "Passed: no input has calls for --min-call-overlap to judge\n0\n");
  EXPECT_EQ(Out("afdo_show -q --check a"),
            "Passed: a has no problems for Clang\n");
}

TEST_F(ReleaseTest, ACallMatchesWhereOnlyOneSideKnowsTheTargetsFile) {
  Write("a", Gcov("f@a.c\n  1: 5 g@b.c:2\n"));
  Write("b", Gcov("f@a.c\n  1: 5 g:2\n"));
  EXPECT_EQ(Diff("a b")["overlap"]["by_call"], 1);
}

TEST_F(ReleaseTest, TakesDirectoriesListsAndBadUploads) {
  Write("hosts/a.afdo", "f:1:1\n 1: 3\n");
  Write("hosts/b.afdo", "f:1:1\n 1: 3\n");
  Write("hosts/odd.afdo", "f:1:1\n 2: 2\n");
  Write("hosts/cut.afdo", Gcov("f\n 1: 1\n").substr(0, 60));
  Write("hosts/README", "Uploads go here.");
  Write("sum", "f:1:1\n 1: 3\n 2: 1\n");
  EXPECT_EQ(Run("afdo_diff hosts").status, 2);
  const json found = Diff("--failure-mode all hosts");
  EXPECT_EQ(found["inputs"].size(), 3);
  EXPECT_EQ(found["inputs"][0]["path"], "hosts/odd.afdo");
  EXPECT_EQ(found["skipped"][0]["path"], "hosts/cut.afdo");
  for (const char* sides : {"sum hosts", "hosts sum", "hosts hosts"}) {
    EXPECT_EQ(Diff(absl::StrCat("--failure-mode WARN ",
                                sides))["overlap"]["by_position"],
              1);
  }
  Write("list", "\xef\xbb\xbfsum\r\n3,hosts/a.afdo\r\n hosts/b.afdo\r\n");
  EXPECT_EQ(Diff("-f list")["inputs"][0]["share"], 0.25);
  for (const char* lone : {"sum hosts/cut.afdo", "sum absent hosts/cut.afdo"})
    EXPECT_EQ(Run(absl::StrCat("afdo_diff --failure-mode warn ", lone)).status,
              2);
}

TEST_F(ReleaseTest, PrintsTheRuleThatJoinsRenamedFunctions) {
  Write("0", Program("__dl_"));
  Write("1", Program("__dl_", 7));
  Write("2", Program("", 7));
  EXPECT_THAT(Out("afdo_diff 0 2"),
              AllOf(HasSubstr("4 functions with 100.00% of the samples\n"
                              "To join them:    --rename '^__dl_='\n"),
                    HasSubstr("was  __dl_tiny\n"), Not(HasSubstr("Gone"))));
  EXPECT_EQ(Diff("0 2")["gone"]["count"], 4);
  EXPECT_THAT(Out("afdo_diff 0 1 2"), HasSubstr("--rename '^__dl_='\n"));
  // Each way, the rule suits a sum of both.
  for (const auto& [from, to] : {std::pair("1", "2"), {"2", "1"}}) {
    const std::string sides = absl::StrCat(" ", from, " ", to);
    const std::string rule = Diff(sides)["renamed"]["rule"];
    const std::string gate = "afdo_diff --min-overlap 1 --min-call-overlap 1";
    EXPECT_THAT(Run(absl::StrCat("set -e; afdo_merge -o sum --rename '", rule,
                                 "'", sides, ";", gate, " sum ", to, ";", gate,
                                 " --rename '", rule, "'", sides,
                                 "; afdo_diff --save-renames names", sides,
                                 "; afdo_merge -o sum --rename-file names",
                                 sides, ";", gate, " sum ", to)),
                Succeeds());
  }
}

TEST_F(ReleaseTest, OnlyALikeShapeOrSpellingIsARenaming) {
  const std::string body = ":1:1\n 1: 90\n 2: 50\n 4: 7\n 7: 9\n";
  const std::string wrapper = ":1:1\n 1: g:1\n  1: 9\n  2: 8\n  3: 7\n  4: 6\n";
  Write("a", absl::StrCat("parse", body, "small:1:1\n 1: 5\nadd", wrapper));
  Write("b", absl::StrCat("read", body, "little:1:1\n 1: 5\nput", wrapper));
  EXPECT_THAT(
      Out("afdo_diff a b"),
      AllOf(HasSubstr("Renamed (1)"), HasSubstr("--rename '^parse$=read'\n")));
  Write("twins", absl::StrCat("read", body, "scan", body));
  EXPECT_EQ(Diff("a twins")["renamed"]["count"], 0);
  for (const auto& [one, sibling] :
       {std::pair("_Z1fIiEvv", "_Z1fIlEvv"), {"_ZN1BD0Ev", "_ZN1BD2Ev"}}) {
    Write("one", one + body);
    Write("sibling", sibling + body);
    EXPECT_EQ(Diff("one sibling")["renamed"]["count"], 0) << one;
  }
  Write("old", "_RNvCs1234_3app4main:1:1\n 1: 5\n");
  Write("new", "_RNvCs5678_3app4main:1:1\n 2: 5\n");
  EXPECT_EQ(Diff("old new")["renamed"]["count"], 1);
  Write("x", ":ir\nparse\n7\n4\n90\n50\n7\n9\n");
  Write("y", ":ir\nread\n7\n4\n90\n50\n7\n9\n");
  Write("edited", ":ir\nread\n8\n4\n90\n50\n7\n9\n");
  EXPECT_EQ(Diff("x y")["renamed"]["rule"], "^parse$=read");
  EXPECT_EQ(Diff("x edited")["renamed"]["count"], 0);
}

}  // namespace
}  // namespace afdo
