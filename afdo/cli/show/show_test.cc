#include <nlohmann/json.hpp>
#include <protozero/pbf_reader.hpp>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "afdo/io/input.h"
#include "afdo/testing/naive_gcov.h"
#include "afdo/testing/sandbox.h"
#include "afdo/testing/status_matchers.h"

namespace afdo {
namespace {

using ::nlohmann::json;
using ::testing::AllOf;
using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::Le;
using ::testing::Not;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;

constexpr absl::string_view kProfile = R"(
main@m.c head=1 time=7
  1: 100
  2.3: 200 _Z4leafi@l.c:150 puts:50
  4: _Z4leafi@l.c
    1: 400
_Z4leafi@l.c head=150
  1: 290
cold@l.c
  1: 10
  2: 0
)";

MATCHER_P(FailsWith, text, "exits with 2 and says so") {
  return arg.status == 2 && absl::StrContains(arg.err, text);
}

class ShowTest : public SandboxTest {
 protected:
  ShowTest() { Write("p", Gcov(kProfile)); }

  std::string Out(absl::string_view script) const {
    const RunResult result = Run(script);
    EXPECT_THAT(result, Succeeds());
    return result.out;
  }

  std::string Gcda(absl::string_view options, absl::string_view tree) const {
    return Out(absl::StrCat("afdo_show ", options, " ",
                            Runfile("testdata/gcda/"), tree));
  }
};

TEST_F(ShowTest, DefaultScreenHasTotalsAndBothRankings) {
  EXPECT_EQ(Out("afdo_show p"), R"(p
Format:          gcov version 3; read by GCC 16
Functions:       3
Inlined bodies:  1
Samples:         1,000 at 6 positions; the largest count is 400
Calls:           200 to 2 call targets
Hot threshold:   100; counts from there up hold 99% of the samples

Percentiles
  share  positions  smallest count
    50%          2             290
    90%          4             100
    99%          4             100
  99.9%          5              10

Hottest functions
   share   cumul.  samples  function
  70.00%   70.00%      700  main (m.c)
  29.00%   99.00%      290  leaf(int) (l.c)
   1.00%  100.00%       10  cold (l.c)

Hottest functions, with inlined copies credited to their own
   share   cumul.  samples  function
  69.00%   69.00%      690  leaf(int) (l.c)
  30.00%   99.00%      300  main (m.c)
   1.00%  100.00%       10  cold (l.c)
)");
  EXPECT_THAT(Out("afdo_show --top 1 --no-demangle p"),
              AllOf(HasSubstr("690  _Z4leafi (l.c)"), Not(HasSubstr("cold"))));
}

TEST_F(ShowTest, FunctionPrintsTheTreesThatHoldAMatch) {
  EXPECT_EQ(Out("afdo_show --function 'leaf\\(int' p"),
            R"(function samples=290 head=150 leaf(int) (l.c)
  1: 290

function samples=700 head=1 timestamp=7 main (m.c)
  1: 100
  2.3: 200
    150 -> leaf(int) (l.c)
    50 -> puts
  4: inlined samples=400 leaf(int) (l.c)
    1: 400
)");
  EXPECT_THAT(Run("afdo_show --function nothing p"),
              FailsWith("no function matches"));
}

TEST_F(ShowTest, ListingDependsOnContentAlone) {
  std::mt19937_64 random(7);
  for (uint64_t round = 1; round <= 10; ++round) {
    const NaiveProfile profile = RandomProfile(random, true);
    Write("a", EncodeGcov(profile));
    Write("b",
          EncodeGcov(profile, {.order = std::endian::big, .shuffle = round}));
    EXPECT_EQ(Out("afdo_show --all -j1 a"),
              Out("gzip <b | afdo_show --all -j3 -"));
  }
}

TEST_F(ShowTest, RepeatedRecordsAreAdded) {
  Write("t", "f:9:1\n 1: 2 g:1\n 1: 3 g:2\nf:1:1\n 1: 4\n");
  EXPECT_EQ(Out("afdo_show --function f t"),
            "function samples=9 total=10 head=2 f\n  1: 9\n    3 -> g\n");
}

TEST_F(ShowTest, ContextsAreDemangledAndCreditedToTheirFunction) {
  Write("t",
        "[main:1 @ _Z1fv]:30:1\n 1: 30\n[main:2 @ _Z1fv]:30:1\n 1: "
        "30\n[main]:40:1\n 1: 40\n");
  EXPECT_THAT(Out("afdo_show t"),
              AllOf(HasSubstr("30  [main:1 @ f()]\n"), HasSubstr("60  f()\n")));
}

TEST_F(ShowTest, JsonHasTheDocumentedShape) {
  const json overview = json::parse(Out("afdo_show --json --top 1 p"));
  EXPECT_EQ(overview["profile"], json::parse(R"({
    "path": "p", "kind": "sampled", "format": "gcov version 3",
    "compilers": "GCC 16", "functions": 3, "inlined_bodies": 1, "positions": 6,
    "samples": 1000, "max_count": 400, "call_targets": 2, "calls": 200,
    "hot_threshold": 100})"));
  EXPECT_EQ(overview["hottest_own"], json::parse(R"j([{
    "name": "leaf(int)", "symbol": "_Z4leafi", "file": "l.c", "samples": 690,
    "share": 0.69, "cumulative_share": 0.69}])j"));
  const json all = json::parse(Out("afdo_show --json --all p"));
  ASSERT_EQ(all["functions"].size(), 3);
  const json& records = all["functions"][2]["records"];
  EXPECT_EQ(records[2], json::parse(R"({"kind": "position", "parent": 0,
    "line": 2, "discriminator": 3, "count": 200})"));
  EXPECT_EQ(records[4], json::parse(R"({"kind": "target", "parent": 2,
    "name": "puts", "symbol": "puts", "file": "", "count": 50})"));
  EXPECT_EQ(
      json::parse(Out("afdo_show --json --function main p"))["functions"][0],
      all["functions"][2]);
}

TEST_F(ShowTest, ListsVirtualTableCounts) {
  Write("v", "f:4:0\n 1: 4\n 1.2: vtables _ZTV1A:3\n");
  EXPECT_EQ(
      Out("afdo_show --function f v"),
      "function samples=4 total=4 f\n  1: 4\n  1.2: 3 using vtable for A\n");
  EXPECT_EQ(json::parse(
                Out("afdo_show --json --all v"))["functions"][0]["records"][2],
            json::parse(R"({"kind": "vtable", "parent": 0, "line": 1,
    "discriminator": 2, "name": "vtable for A", "symbol": "_ZTV1A", "file": "",
    "count": 3})"));
}

TEST_F(ShowTest, LongJsonListsArePrintedInOrderAndIndented) {
  std::string outline;
  for (int i = 1; i <= 2000; ++i)
    absl::StrAppend(&outline, "f", i, "\n  1: ", i, "\n");
  Write("many", Gcov(outline));
  Write("none", Gcov(""));
  for (const char* command : {"afdo_show many", "afdo_show none",
                              "afdo_show --check p", "afdo_diff many p"}) {
    const std::string text =
        Run(absl::StrCat(command, " --json --top 0 -j3")).out;
    EXPECT_EQ(text, nlohmann::ordered_json::parse(text).dump(2) + "\n")
        << command;
  }
  const json hottest =
      json::parse(Out("afdo_show --json --top 0 -j3 many"))["hottest"];
  ASSERT_EQ(hottest.size(), 2000);
  for (int i = 0; i < 2000; ++i) EXPECT_EQ(hottest[i]["samples"], 2000 - i);
  for (const char* command : {"afdo_show --top 0 many >/dev/full",
                              "afdo_show --top 0 --json many >/dev/full"})
    EXPECT_THAT(Run(command), FailsWith("standard output"));
}

TEST_F(ShowTest, NamesStayText) {
  NaiveProfile profile;
  profile.functions[{"a\33[2J\n\"\xff", ""}].positions[0].count = 1;
  Write("n", EncodeGcov(profile));
  for (const char* options : {"", "--all"}) {
    EXPECT_THAT(Out(absl::StrCat("afdo_show n ", options)),
                HasSubstr("a\\x1b[2J\\x0a\""));
  }
  EXPECT_EQ(
      json::parse(Out("afdo_show --all --json n"))["functions"][0]["name"],
      "a\33[2J\n\"\uFFFD");
}

TEST_F(ShowTest, ATerminalGetsColourAndItsOwnWidth) {
  Write("long", Gcov(absl::StrCat(std::string(300, 'x'), "\n  1: 5\n")));
  const auto on_terminal = [&](absl::string_view command) {
    return Out(absl::StrCat("TERM=xterm script -qec 'stty cols 50 -onlcr; ",
                            command, "' /dev/null"));
  };
  EXPECT_THAT(on_terminal("afdo_show long"), HasSubstr("\33[1m"));
  const std::string plain = on_terminal(
      "export NO_COLOR=1; afdo_show long; afdo_show --function x long");
  EXPECT_THAT(plain, AllOf(Not(HasSubstr("\33")), HasSubstr("xxx...xxx")));
  EXPECT_THAT(std::vector<std::string>(absl::StrSplit(plain, '\n')),
              Each(SizeIs(Le(50))));
  EXPECT_THAT(Out("afdo_show long"), Not(HasSubstr("\33")));
  EXPECT_THAT(on_terminal("afdo_show --all long"),
              HasSubstr(std::string(300, 'x')));
}

TEST_F(ShowTest, DropsTemplateArgumentsBeforeItCuts) {
  Write("t",
        "_ZNSt6vectorISsSaISsEE5clearEv:9:0\n 1: "
        "9\n_ZNKSt6vectorISsSaISsEEltEi:8:0\n 1: 8\n_Z1fIiEvv:7:0\n 1: 7\n");
  EXPECT_THAT(Out("COLUMNS=76 afdo_show t"),
              AllOf(HasSubstr("  std::vector<...>::clear() #"),
                    HasSubstr("  std::vector<...>::operator<(int) const #"),
                    HasSubstr("  void f<int>()\n")));
  Write("t", absl::StrCat("N<&X::operator<>::run", std::string(99, 'x'),
                          ":1:0\n 1: 1\n"));
  EXPECT_THAT(Out("script -qec 'stty cols 80; afdo_show t' /dev/null"),
              HasSubstr("  runx"));
}

TEST_F(ShowTest, DeepInliningGivesOutputInProportion) {
  std::string text = "f:1:1\n";
  for (size_t depth = 1; depth <= 2000; ++depth) {
    const std::string indent(depth, ' ');
    absl::StrAppend(&text, indent, "1: 1\n", indent, "2: g:1\n");
  }
  Write("deep", text);
  const std::string listing = Out("afdo_show --all deep --html h --pprof pb");
  EXPECT_THAT(listing, HasSubstr("[2000] 2: inlined samples=0 total=1 g\n"));
  EXPECT_LT(listing.size(), 700'000);
  EXPECT_LT(Unwrap(ReadFile(Path("pb"))).size(), 2'000'000);
}

TEST_F(ShowTest, LongNamesNeitherFillTheMemoryNorBreakAPipe) {
  NaiveProfile profile;
  for (uint32_t line = 0; line < 100; ++line) {
    profile.functions[{"f", ""}]
        .positions[MakeLocation(line, 0)]
        .targets[{std::string(300'000, 'x'), ""}] = 1;
  }
  Write("wide", EncodeGcov(profile));
  EXPECT_EQ(Out("afdo_show --full-names --function f wide | cut -c 1-12 | grep "
                "-c 'x$'"),
            "100\n");
  const RunResult cut = Run("trap '' PIPE; afdo_show --all wide | head -c 7");
  EXPECT_EQ(cut.out + cut.err, "Format:");
}

// Each sample as "COUNT innermost:line ... outermost:line".
std::vector<std::string> DecodePprof(const std::string& bytes) {
  std::vector<std::string> strings;
  std::map<uint64_t, uint64_t> names;
  std::map<uint64_t, std::vector<std::pair<uint64_t, uint64_t>>> stacks;
  std::vector<std::pair<uint64_t, uint64_t>> samples;
  const auto first_two = [](protozero::pbf_reader message) {
    std::map<uint32_t, uint64_t> fields;
    while (message.next()) {
      const uint32_t tag = message.tag();
      fields[tag] = message.get_uint64();
    }
    return std::pair(fields[1], fields[2]);
  };
  for (protozero::pbf_reader in(bytes); in.next();) {
    if (in.tag() == 2) {
      samples.push_back(first_two(in.get_message()));
    } else if (in.tag() == 4) {
      protozero::pbf_reader location = in.get_message();
      location.next(1);
      auto& stack = stacks[location.get_uint64()];
      while (location.next(4))
        stack.push_back(first_two(location.get_message()));
    } else if (in.tag() == 5) {
      names.insert(first_two(in.get_message()));
    } else if (in.tag() == 6) {
      strings.push_back(in.get_string());
    } else {
      in.skip();
    }
  }
  std::vector<std::string> texts;
  for (const auto& [location, count] : samples) {
    std::string& text = texts.emplace_back(absl::StrCat(count));
    for (const auto& [function, line] : stacks.at(location))
      absl::StrAppend(&text, " ", strings.at(names.at(function)), ":", line);
  }
  return texts;
}

TEST_F(ShowTest, PprofHasInlineStacks) {
  Out("afdo_show --pprof - p >pb && gzip -t <pb");
  EXPECT_THAT(
      DecodePprof(Unwrap(ReadFile(Path("pb")))),
      UnorderedElementsAre("100 main:1", "200 main:2", "400 leaf(int):1 main:4",
                           "290 leaf(int):1", "10 cold:1"));
}

// The expected values follow from testdata/gcda/src, run once as `a`.
TEST_F(ShowTest, GcdaCountersAreDecoded) {
  for (const char* tree : {"gcc7/a", "gcc10/a", "gcc12/a", "gcc16/a"}) {
    EXPECT_THAT(
        Gcda("--all", tree),
        AllOf(HasSubstr("summary: runs=1 "), HasSubstr("Working sets"),
              HasSubstr("power of two: 100 (100.00%) powers of two, 0 others"),
              HasSubstr("interval: 0: 30 (30.00%), 1: 23 (23.00%), above: 47 "
                        "(47.00%), below: 0 (0.00%)"),
              HasSubstr("average: 9.50 over 100 values"),
              HasSubstr("so every value is a multiple of 16"),
              HasSubstr("time profile: number 1 in the order of first calls"),
              HasSubstr("time profile: never called")))
        << tree;
    EXPECT_EQ(json::parse(Gcda("--all --json", tree))["files"][0]["path"],
              "lib/work.gcda");
  }
  for (const char* tree : {"gcc10/a", "gcc12/a"}) {
    EXPECT_THAT(
        Gcda("--function work", tree),
        HasSubstr(
            "common values: 100 in all, 5: 75 (75.00%), 3: 25 (25.00%)\n"));
  }
  EXPECT_THAT(Gcda("--all", "gcc7/a"), HasSubstr("working set 99.9%: "));
  EXPECT_THAT(Gcda("--all", "gcc16/a"),
              AllOf(HasSubstr("conditions: terms seen true"),
                    HasSubstr("prime paths: 2 taken")));
  EXPECT_THAT(
      Gcda("", "gcc12/abc"),
      AllOf(HasSubstr("gcda-12.2; read by GCC 12.2"),
            HasSubstr("Runs:            3,"), HasSubstr(" (main.gcda)\n")));
}

TEST_F(ShowTest, MistakesExitWith2AndLoseNothing) {
  EXPECT_THAT(Run("afdo_show"), FailsWith("no input"));
  EXPECT_THAT(Run("afdo_show p p"), FailsWith("more than one input"));
  EXPECT_THAT(Run("afdo_show absent"), FailsWith("absent: cannot open"));
  EXPECT_THAT(Run("afdo_show --gcc 12 p"), FailsWith("--gcc needs --check"));
  EXPECT_THAT(Run("afdo_show --min-match 5 p"), FailsWith("needs --binary"));
  EXPECT_THAT(Run("afdo_show --check --all p"),
              FailsWith("cannot be combined"));
  EXPECT_THAT(Run("afdo_show p >/dev/full"), FailsWith("standard output"));
  EXPECT_THAT(Run("head -c 500 p >cut; afdo_show cut"),
              FailsWith("cut: byte "));
  EXPECT_THAT(Run("afdo_show --html p p"), FailsWith("p is a profile"));
  EXPECT_THAT(Run("afdo_show --html - --pprof - p"), FailsWith("one output"));
  EXPECT_THAT(Run("afdo_show --html --json p"), FailsWith("needs a value"));
  EXPECT_THAT(Run("afdo_show ."), FailsWith("name other profiles by"));
  EXPECT_EQ(Read("p"), Gcov(kProfile));
}

}  // namespace
}  // namespace afdo
