#include "afdo/analysis/check.h"
#include "afdo/analysis/comparison.h"
#include "afdo/analysis/outliers.h"
#include "afdo/testing/naive_gcov.h"
#include "afdo/testing/sandbox.h"
#include "afdo/testing/status_matchers.h"

namespace afdo {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;

class AnalysisTest : public SandboxTest {
 protected:
  LoadedProfile Loaded(absl::string_view outline,
                       Format format = Format::kGcov3) const {
    return Unwrap(LoadAnyProfile(Write("in", Gcov(outline, format))));
  }
  static LoadedProfile Tree() {
    return Unwrap(LoadAnyProfile("testdata/gcda/gcc12/a"));
  }
};

TEST_F(AnalysisTest, RanksFunctionsWholeAndByTheirOwnLines) {
  const LoadedProfile loaded = Loaded("f\n 1: 10\n 2: g\n  1: 70\ng\n 1: 20");
  const SymbolTable& symbols = loaded.profile.symbols;
  const Overview overview = OverviewOf(loaded, symbols.size(), 2);
  const Ranked whole = Rank(overview, symbols, &Heat::samples, 1).at(0);
  const Ranked own = Rank(overview, symbols, &Heat::own, 1).at(0);
  EXPECT_EQ(symbols.name(whole.symbol), "f");
  EXPECT_EQ(whole.share, 0.8);
  EXPECT_EQ(symbols.name(own.symbol), "g");
  EXPECT_EQ(own.share, 0.9);
}

TEST_F(AnalysisTest, ComparesShares) {
  const Comparison result =
      Unwrap(Compare(Loaded("f\n 1: 3\ng\n 1: 1"),
                     Loaded("f\n 1: 50\n 2: 25\nh\n 1: 25"), {}));
  EXPECT_EQ(result.overlap.by_function, 0.75);
  EXPECT_EQ(result.overlap.by_position, 0.5);
  EXPECT_EQ(result.symbols().name(result.added.items.at(0)), "h");
  EXPECT_EQ(result.symbols().name(result.gone.items.at(0)), "g");
}

TEST_F(AnalysisTest, ATreeIsComparedOnlyWithItsOwnKind) {
  EXPECT_EQ(Tree().kind, Kind::kGcda);
  EXPECT_EQ(Unwrap(Compare(Tree(), Tree(), {})).overlap.by_position, 1);
  EXPECT_THAT(Compare(Tree(), Loaded("f\n 1: 1"), {}),
              FailsWith("cannot be compared"));
  EXPECT_THAT(CheckProfile(Tree(), {.gcc = 13}).problems,
              ElementsAre(Field(&Problem::id, "wrong-version")));
}

TEST_F(AnalysisTest, FindsTheOutlierAmongBothCompilersProfiles) {
  OutlierFinder finder(
      {Write("a", Gcov("f\n 1: 3\n 2: 1")), Write("b", "f:8:0\n 1: 6\n 2: 2\n"),
       Write("odd", Gcov("f\n 2: 1\n 3: 1"))},
      {.jobs = 2});
  const InputFit worst = Unwrap(finder.Run()).at(0);
  EXPECT_EQ(worst.index, 2);
  EXPECT_EQ(worst.overlap.by_position, 0.25);
}

TEST_F(AnalysisTest, CheckingNamesSymbolsAsTheFileHasThemAndChangesNothing) {
  constexpr absl::string_view kOutline = "f head=1\n 1: 1\nf.part.0\n 1.2: 5";
  const LoadedProfile loaded = Loaded(kOutline, Format::kGcov2);
  const Verdict verdict = CheckProfile(loaded, {.gcc = 12});
  ASSERT_THAT(verdict.problems,
              ElementsAre(Field(&Problem::id, "dotted-name"),
                          Field(&Problem::id, "discriminators"),
                          Field(&Problem::id, "zero-head-count")));
  for (const Problem& problem : verdict.problems)
    EXPECT_THAT(problem.symbols, ElementsAre("f.part.0"));
  EXPECT_EQ(ToNaive(loaded.profile), Outline(kOutline));
}

}  // namespace

}  // namespace afdo
