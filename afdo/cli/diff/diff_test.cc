#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "afdo/testing/naive_gcov.h"
#include "afdo/testing/sandbox.h"

namespace afdo {
namespace {

using ::nlohmann::json;
using ::testing::HasSubstr;

constexpr absl::string_view kBefore = R"(
main
  1: 500
  2: helper
    3.1: 100 old:90 _Z5freshv:10
fades
  1: 295
rises
  1: 5
gone
  1: 100
)";
constexpr absl::string_view kAfter = R"(
main
  1: 10
  2: helper
    3.1: 50 old:10 _Z5freshv:40
fades
  1: 0
rises
  1: 30
_Z5freshv
  1: 10
)";

// Counts by the text of their path, which shares nothing with the real way.
using Flat = std::map<std::string, double>;

enum Basis { kFunction, kPosition, kCall };

void Flatten(const NaiveBody& body, const std::string& path, Basis basis,
             Flat& flat) {
  const bool by_position = basis != kFunction;
  for (const auto& [at, position] : body.positions) {
    const std::string place = by_position ? absl::StrCat(path, ":", at) : path;
    if (basis != kCall) flat[place] += position.count;
    for (const auto& [callee, calls] : position.targets) {
      if (basis == kCall)
        flat[absl::StrCat(place, " ", callee.first, "@", callee.second)] +=
            calls;
    }
  }
  for (const auto& [key, callee] : body.inlined) {
    Flatten(callee,
            by_position ? absl::StrCat(path, ":", key.first, ">",
                                       key.second.first, "@", key.second.second)
                        : path,
            basis, flat);
  }
}

double NaiveOverlap(const NaiveProfile& a, const NaiveProfile& b, Basis basis) {
  const auto shares = [&](const NaiveProfile& profile) {
    Flat flat;
    for (const auto& [symbol, body] : profile.functions)
      Flatten(body, symbol.first + "@" + symbol.second, basis, flat);
    double total = 0;
    for (const auto& [path, count] : flat) total += count;
    for (auto& [path, count] : flat) count /= std::max(total, 1.0);
    return flat;
  };
  double sum = 0;
  Flat second = shares(b);
  for (const auto& [path, share] : shares(a))
    sum += std::min(share, second[path]);
  return sum;
}

class DiffTest : public SandboxTest {
 protected:
  DiffTest() {
    Write("a", Gcov(kBefore));
    Write("b", Gcov(kAfter));
  }

  json Diff(absl::string_view arguments) const {
    const RunResult result = Run(absl::StrCat("afdo_diff --json ", arguments));
    EXPECT_THAT(result, Succeeds());
    return json::parse(result.out);
  }

  static void ExpectOverlap(const json& overlap, const NaiveProfile& a,
                            const NaiveProfile& b) {
    EXPECT_NEAR(overlap["by_function"], NaiveOverlap(a, b, kFunction), 1e-9);
    EXPECT_NEAR(overlap["by_position"], NaiveOverlap(a, b, kPosition), 1e-9);
    const json& by_call = overlap["by_call"];
    EXPECT_NEAR(by_call.is_null() ? 0 : by_call.get<double>(),
                NaiveOverlap(a, b, kCall), 1e-9);
  }
};

TEST_F(DiffTest, SaysWhatChanged) {
  EXPECT_EQ(
      Run("afdo_diff a b").out,
      R"(Before:          a: gcov version 3, 4 functions, 1,000 samples, hot from 100
After:           b: gcov version 3, 4 functions, 100 samples, hot from 10
Overlap:         0.6050 by function, 0.2050 by position, 0.3000 by call

Gained most (1)
   change  before   after  function
  +29.50%   0.50%  30.00%  rises

Lost most (1)
   change  before  after  function
  -29.50%  29.50%  0.00%  fades

New (1)
   change  before   after  function
  +10.00%   0.00%  10.00%  fresh()

Gone (1)
   change  before  after  function
  -10.00%  10.00%  0.00%  gone

Became hot (2)
   change  before   after  function
  +29.50%   0.50%  30.00%  rises
  +10.00%   0.00%  10.00%  fresh()

No longer hot (2)
   change  before  after  function
  -29.50%  29.50%  0.00%  fades
  -10.00%  10.00%  0.00%  gone

Call sites whose main target changed (1)
  in line 2 of main
   > line 3.1 of helper
    before  90.00% of the calls, 90: old
    after   80.00% of the calls, 40: fresh()
)");
}

TEST_F(DiffTest, JsonHasTheDocumentedShape) {
  const json diff = Diff("--top 1 --no-demangle a b");
  EXPECT_EQ(diff["new"],
            json::parse(R"({"count": 1, "top": [{"name": "_Z5freshv",
    "symbol": "_Z5freshv", "file": "", "before": 0, "after": 0.1, "change": 0.1}]})"));
  EXPECT_EQ(diff["became_hot"]["count"], 2);
  EXPECT_EQ(diff["became_hot"]["top"].size(), 1);
  const json& site = diff["call_sites"]["top"][0];
  EXPECT_EQ(site["stack"][1]["discriminator"], 1);
  EXPECT_EQ(site["before"]["calls"], 90);
}

TEST_F(DiffTest, EqualCallSitesOfASumComeInTheOrderOfTheirLines) {
  Write("old", Gcov("f\n  1: 5 g:5\n  2: 5 g:5\n"));
  Write("new/1", Gcov("f\n  2: 5 h:5\n"));
  Write("new/2", Gcov("f\n  1: 5 h:5\n"));
  const json sites = Diff("-j1 old new")["call_sites"]["top"];
  ASSERT_EQ(sites.size(), 2);
  EXPECT_EQ(sites[0]["stack"][0]["line"], 1);
  EXPECT_EQ(sites[1]["stack"][0]["line"], 2);
}

TEST_F(DiffTest, AProfileAndTenTimesItselfAreIdentical) {
  // 99% of 101 rounds down to the hottest count, but 99% of 1,010 does not.
  for (const absl::string_view outline :
       {kBefore, {"f\n  1: 99\ng\n  1: 2\n"}}) {
    NaiveProfile tenfold;
    NaiveAdd(Outline(outline), tenfold, 10);
    Write("one", Gcov(outline));
    Write("ten", EncodeGcov(tenfold, {.shuffle = 3}));
    const json diff = Diff("--min-overlap 1 one ten");
    const json by_call = outline == kBefore ? json(1) : json(nullptr);
    EXPECT_EQ(
        diff["overlap"],
        json({{"by_function", 1}, {"by_position", 1}, {"by_call", by_call}}));
    for (const char* list : {"gained", "lost", "new", "gone", "became_hot",
                             "no_longer_hot", "call_sites"})
      EXPECT_EQ(diff[list]["count"], 0) << list;
  }
}

TEST_F(DiffTest, OverlapsAgreeWithANaiveCalculation) {
  std::mt19937_64 random(5);
  for (uint64_t round = 1; round <= 20; ++round) {
    std::vector<NaiveProfile> inputs;
    for (int i = 0; i < 4; ++i) {
      NaiveProfile& input = inputs.emplace_back(RandomProfile(random, true));
      if (i == 1) NaiveAdd(inputs[0], input, round);
      Write(absl::StrCat(i), EncodeGcov(input, {.shuffle = round}));
    }
    ExpectOverlap(Diff("0 1")["overlap"], inputs[0], inputs[1]);
    const json fits = Diff("-j3 0 1 2 3")["inputs"];
    EXPECT_EQ(fits, Diff("-j1 3 1 0 2")["inputs"]);
    double previous = 0;
    for (const json& fit : fits) {
      const int index = std::stoi(fit["path"].get<std::string>());
      NaiveProfile others;
      for (int i = 0; i < 4; ++i) {
        if (i != index) NaiveAdd(inputs[i], others, 1, kMaxCount);
      }
      ExpectOverlap(fit["overlap"], inputs[index], others);
      EXPECT_GE(fit["overlap"]["by_position"], previous);
      previous = fit["overlap"]["by_position"];
    }
  }
}

TEST_F(DiffTest, TheOddInputComesFirstEvenFromAPipe) {
  EXPECT_EQ(Run("cat b | afdo_diff a - a | head -n 3").out,
            "Each input's overlap with the sum of the others, worst first\n"
            "  by position  by function  by call   share  input\n"
            "       0.2050       0.6050   0.3000   4.76%  -\n");
  EXPECT_EQ(Diff("a <(cat b) a --html page")["inputs"][0]["samples"], 100);
}

TEST_F(DiffTest, ExitStatusTellsDriftFromTrouble) {
  EXPECT_THAT(Run("afdo_diff --min-overlap 0.205 a b"), Succeeds());
  EXPECT_EQ(Run("afdo_diff --min-overlap 0.206 a b").status, 1);
  EXPECT_EQ(Run("afdo_diff --min-overlap 0.5 a a b").status, 1);
  Write("empty", Gcov(""));
  EXPECT_EQ(Run("afdo_diff --min-overlap 0.1 empty empty --html page").status,
            1);
  for (const char* arguments : {"a", "a absent", "a b absent", "- -",
                                "--min-overlap 80 a b", "--html a b b"})
    EXPECT_EQ(Run(absl::StrCat("afdo_diff ", arguments)).status, 2)
        << arguments;
  EXPECT_EQ(Read("a"), Gcov(kBefore));
}

TEST_F(DiffTest, OneProfileInDifferentFormatsIsTheSame) {
  Write("v3", Gcov("f@a.c\n  1: 5 g:2\ng@b.c\n  1: 7\n"));
  Write("moved", Gcov("f@x/a.c\n  1: 5\ng@x/b.c\n  1: 7\n"));
  Write("v2", Gcov("f\n  1: 5 g:2\ng\n  1: 7\n", Format::kGcov2));
  Write("text", "f:5:0\n 1: 5 g:2\ng:7:0\n 1: 7\n");
  ASSERT_THAT(
      Run("llvm-profdata merge --sample --extbinary --use-md5 -o md5 text"),
      Succeeds());
  for (const char* arguments : {"v3 v2", "text v3", "md5 text", "v3 md5",
                                "v3 v2 text md5", "--ignore-files v3 moved"})
    EXPECT_THAT(Run(absl::StrCat("afdo_diff --min-overlap 1 ", arguments)),
                Succeeds())
        << arguments;
  EXPECT_EQ(Diff("v3 moved")["overlap"]["by_function"], 0);
  EXPECT_THAT(Run("afdo_diff v3 moved").out,
              HasSubstr(" 2 functions to another file; --ignore-files"));
}

TEST_F(DiffTest, ComparesGcdaTrees) {
  ASSERT_THAT(Run(absl::StrCat("ln -s ", Runfile("testdata/gcda/gcc12"), " t")),
              Succeeds());
  EXPECT_EQ(Diff("t/a t/aa")["overlap"]["by_position"], 1);
  EXPECT_EQ(Diff("t/a/main.gcda t/aa/main.gcda")["overlap"]["by_position"], 1);
  EXPECT_LT(Diff("t/a t/b")["overlap"]["by_position"], 0.9);
  EXPECT_THAT(Run("afdo_diff t/a t/b").out, HasSubstr("  in indirect call "));
  EXPECT_EQ(Diff("t/a t/b t/aa --html page")["inputs"][0]["path"], "t/b");
  ASSERT_THAT(Run("mkdir runs; cp -RL t/a t/b t/aa runs; cp -RL t/a build;"
                  "chmod -R u+w runs build; cp a build/old.afdo"),
              Succeeds());
  EXPECT_EQ(Diff("runs")["inputs"][0]["path"], "runs/b");
  EXPECT_EQ(Diff("build t/a")["overlap"]["by_position"], 1);
  EXPECT_THAT(Run("afdo_diff t/a a").err,
              HasSubstr("a: this is a sampled profile, which cannot be mixed"));
}

TEST_F(DiffTest, InputsWithoutFilesMatchByName) {
  Write("with", Gcov("f@a.c\n  1: 5\n"));
  Write("without", Gcov("f\n  1: 5\n"));
  ASSERT_THAT(
      Run(absl::StrCat("ln -s ", Runfile("testdata/gcda/gcc12/a/main.gcda"),
                       " lone; mkdir tree; cp lone tree/main.gcda")),
      Succeeds());
  for (const char* arguments :
       {"with without", "with with without", "tree lone"})
    EXPECT_THAT(Run(absl::StrCat("afdo_diff --min-overlap 1 ", arguments)),
                Succeeds())
        << arguments;
}

TEST_F(DiffTest, DeepCallSitesGiveTextInProportion) {
  for (const std::string target : {"x", "y"}) {
    std::string text = "f:1:1\n";
    for (size_t depth = 1; depth <= 500; ++depth) {
      const std::string indent(depth, ' ');
      absl::StrAppend(&text, indent, "1: 1 ", target, ":", depth, "\n", indent,
                      "2: g:1\n");
    }
    Write(target, text);
  }
  const std::string out = Run("afdo_diff --top 0 x y").out;
  EXPECT_THAT(out, HasSubstr("(500)\n  in f\n   > ...\n   > line 2 of g\n"));
  EXPECT_LT(std::ranges::count(out, '\n'), 500 * 68);
  EXPECT_EQ(Diff("--top 1 x y")["call_sites"]["top"][0]["stack"].size(), 500);
}

}  // namespace
}  // namespace afdo
