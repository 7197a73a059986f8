// afdo_show and afdo_diff on LLVM instrumentation profiles.

#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "afdo/testing/sandbox.h"

namespace afdo {
namespace {

using ::nlohmann::json;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class InstrShowTest : public SandboxTest {
 protected:
  InstrShowTest() {
    EXPECT_THAT(
        Run(absl::StrCat("ln -s '", Runfile("testdata/instr"), "'/* .")),
        Succeeds());
  }

  json Json(absl::string_view command) const {
    return json::parse(Run(absl::StrCat(command, " --json")).out);
  }

  // The ids of the problems, and whether the repair then passes.
  std::string Check(absl::string_view file, absl::string_view options) const {
    const json check =
        Json(absl::StrCat("afdo_show --check ", options, " ", file))["check"];
    std::string outcome;
    for (const json& problem : check["problems"])
      absl::StrAppend(&outcome, problem["id"].get<std::string>(), " ");
    if (check["repair"].is_null()) return outcome;
    const RunResult repaired =
        Run(absl::StrCat(check["repair"].get<std::string>(),
                         " && afdo_show --check repaired.profdata ", options));
    return outcome + (repaired.status == 0 ? "repaired" : "not repaired");
  }
};

TEST_F(InstrShowTest, DecodesEveryKindOfSite) {
  EXPECT_THAT(Run("afdo_show --all clang22/vtable/c.profraw").out,
              AllOf(HasSubstr("Counted with:    IR counters\n"),
                    HasSubstr("  memory size 0: 1000 in all\n"
                              "    425 (42.50%) 257 to 511\n"
                              "    215 (21.50%) 129 to 255\n"
                              "    145 (14.50%) 513 or more\n"),
                    HasSubstr("    500 (50.00%) (not instrumented)\n"
                              "    250 (25.00%) Twice(int)\n"
                              "    250 (25.00%) Negate(int) (demo.cc)\n"),
                    HasSubstr("  vtable 0: 1000 in all\n"
                              "    666 (66.60%) vtable for Square\n")));
  EXPECT_EQ(Run("afdo_show --function Accept clang22/mcdc/abc.profdata").out,
            "function hash=0x28f39c7df498458 Accept(int, int, int)\n"
            "  counters: 1110 599 563 511 1095 547\n"
            "  MC/DC bitmap: 0x1f\n");
  EXPECT_THAT(Run("afdo_show --function main clang22/cs/a.profraw").out,
              HasSubstr(" context-sensitive main\n"));
}

TEST_F(InstrShowTest, JsonHasTheRecordsAndClangsThreshold) {
  const json shown = Json("afdo_show --function Apply clang19/pgo/c.profraw");
  EXPECT_EQ(shown["profile"]["kind"], "llvm-instrumented");
  EXPECT_EQ(shown["profile"]["positions"], 18);
  EXPECT_EQ(shown["profile"]["samples"], 8004);
  EXPECT_EQ(shown["profile"]["hot_threshold"], 250);
  EXPECT_EQ(shown["binary_ids"],
            json::array({"aa6b4377dd621d27b24c408efd5d9b69b7c04ef9"}));
  const json& apply = shown["functions"].at(0);
  EXPECT_EQ(apply["hash"], "0x25f5c817fffffff");
  EXPECT_EQ(apply["counters"], json::array({1000}));
  EXPECT_EQ(apply["sites"][0]["values"][1]["name"], "Twice(int)");
  EXPECT_EQ(apply["sites"][0]["values"][1]["count"], 250);

  Write("marked", ":ir\nf\n1\n1\n18446744073709551614\ng\n1\n1\n4\n");
  const json marked = Json("afdo_show --all marked");
  EXPECT_EQ(marked["functions"][0]["mark"], "warm");
  EXPECT_EQ(marked["profile"]["samples"], 4);
}

TEST_F(InstrShowTest, NamesStayText) {
  Write("in", ":ir\n</script>\x1b[2J\n1\n1\n4\n1\n0\n1\n1\n\x1b]0;x\a:4\n");
  EXPECT_THAT(Run("afdo_show --all in").out,
              AllOf(HasSubstr("</script>\\x1b[2J"), Not(HasSubstr("\x1b"))));
  EXPECT_EQ(Json("afdo_show --all in")["functions"][0]["symbol"],
            "</script>\x1b[2J");
  EXPECT_THAT(Run("afdo_diff --html - in in").out,
              AllOf(HasSubstr("</html>"), Not(HasSubstr("[2J"))));
}

TEST_F(InstrShowTest, CheckSaysWhetherAReleaseCanUseTheFile) {
  EXPECT_EQ(Check("clang19/pgo/abc.profdata", "--llvm 19"), "");
  EXPECT_EQ(Check("clang19/cov/abc.profdata", "--llvm 22"), "");
  EXPECT_EQ(Check("clang22/cov/abc.profdata", ""), "");
  EXPECT_EQ(Check("rustc1.95/cov/abc.profdata", "--llvm 22"), "");
  EXPECT_EQ(Check("clang19/pgo/abc.profdata", "--llvm 18"),
            "wrong-version repaired");
  EXPECT_EQ(Check("clang19/pgo/a.profraw", ""), "not-indexed repaired");
  EXPECT_EQ(Check("clang22/loop-entries/abc.profdata", "--llvm 19"),
            "loop-entries wrong-version not repaired");
  // As llvm-profdata 22 would label it.
  std::string relabelled = Read("clang21/cov/abc.profdata");
  relabelled[8] = 13;
  Write("relabelled", relabelled);
  EXPECT_EQ(Check("relabelled", "--llvm 22"), "hash-version repaired");
  EXPECT_THAT(Run("afdo_show --check --gcc 12 relabelled").err,
              HasSubstr("--gcc has no meaning for LLVM instrumentation"));
  Write("sampled", "f:1:0\n 1: 1\n");
  EXPECT_THAT(Run("afdo_show --check --llvm 19 sampled").err,
              HasSubstr("--llvm has no meaning for sampled profiles"));
}

TEST_F(InstrShowTest, DiffComparesOnlyCountersOfTheSameCode) {
  const auto overlap = [&](absl::string_view files) {
    const json both = Json(absl::StrCat("afdo_diff ", files))["overlap"];
    return std::pair<double, double>(both["by_function"], both["by_position"]);
  };
  // Clang 22 shortened the hash of main, but the code is the same.
  EXPECT_EQ(overlap("clang14/cov/abc.profdata clang22/cov/abc.proftext"),
            std::pair(1.0, 1.0));
  Write("before", ":ir\nf\n1\n1\n3\ng\n1\n1\n1\n");
  Write("after", ":ir\nf\n1\n1\n30\ng\n2\n1\n10\n");
  EXPECT_EQ(overlap("before after"), std::pair(1.0, 0.75));
  EXPECT_EQ(Run("afdo_diff --min-overlap 0.8 before after").status, 1);
  EXPECT_EQ(Json("afdo_diff before after before")["inputs"][0]["path"],
            "after");
  EXPECT_THAT(Run("afdo_diff before clang14/cov/a.profraw").err,
              HasSubstr("with front-end counters; the two kinds cannot"));
  Write("x", ":ir\nf\n1\n1\n3\n1\n0\n1\n2\ng:2\nh:1\n");
  Write("y", ":ir\nf\n1\n1\n3\n1\n0\n1\n1\nh:3\n");
  EXPECT_THAT(Run("afdo_diff x y").out,
              HasSubstr("  in indirect call 0 of f\n"
                        "    before  66.67% of the calls, 2: g\n"
                        "    after  100.00% of the calls, 3: h\n"));
}

}  // namespace
}  // namespace afdo
