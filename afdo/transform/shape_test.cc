#include "afdo/transform/shape.h"

#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "afdo/formats/gcov/local_names.h"
#include "afdo/formats/profile_io.h"
#include "afdo/testing/naive_profile.h"
#include "afdo/testing/status_matchers.h"
#include "afdo/transform/prune.h"

namespace afdo {
namespace {

NaiveProfile Shaped(const NaiveProfile& input, const ShapeOptions& options,
                    Format format = Format::kGcov3) {
  Profile profile = ToProfile(input);
  WriteOptions write = {format};
  EXPECT_OK(Shape(profile, options, write));
  return ToNaive(profile);
}

NaiveProfile Shaped(absl::string_view outline, const ShapeOptions& options = {},
                    Format format = Format::kGcov3) {
  return Shaped(Outline(outline), options, format);
}

// `$a` and `$b` stand for the local suffixes of a.c and b.c.
NaiveProfile Spelled(absl::string_view outline) {
  return Outline(absl::StrReplaceAll(
      outline, {{"$a", LocalSuffix("a.c", 0)}, {"$b", LocalSuffix("b.c", 0)}}));
}

TEST(Fit, FoldsDottedNamesEverywhereForVersions1And2) {
  constexpr absl::string_view kInput = R"(
    f head=1
      1: 1000 g:1 g.isra.0:2
      2: g.part.0
        1: 3
      2: g
        1: 4
    f.part.0 head=2
      1: 7000 .hidden.1:5)";
  for (const Format format : {Format::kGcov1, Format::kGcov2}) {
    EXPECT_EQ(Shaped(kInput, {}, format),
              Outline("f head=3\n 1: 8000 g:3 .hidden.1:5\n 2: g\n  1: 7"));
  }
  EXPECT_EQ(Shaped(kInput, {}, Format::kGcovLegacy), Outline(kInput));
  EXPECT_EQ(Shaped(kInput, {.fit = false}, Format::kGcov2), Outline(kInput));
}

TEST(Fit, SharesOneEntryAmongFilesWithOneBaseName) {
  EXPECT_EQ(Shaped("f@y/t.c head=1\nf@x/t.c head=2\ng@y/t.c"),
            Outline("f@x/t.c head=3\ng@x/t.c"));
}

TEST(Fit, GivesAFunctionAndItsClonesOneFile) {
  EXPECT_EQ(
      Shaped("f@a.c head=1\n 1: 1 f:1 g:1\nf head=2\nf.part.0\ng.isra.1@b.c"),
      Outline(
          "f@a.c head=3\n 1: 1 f@a.c:1 g@b.c:1\nf.part.0@a.c\ng.isra.1@b.c"));
}

TEST(Fit, FoldsOnlySuffixesThatNoFunctionHasWhenGcc16ReadsTheProfile) {
  EXPECT_EQ(Shaped("f.cold head=1\nf.llvm.12 head=2\nf.__uniq.3.localalias "
                   "head=4\nf.isra.0.cold head=8\n"
                   "f.llvm.1.part.2.cold.3\nf._omp_fn.0.cold\nnested.0\n_"
                   "GLOBAL__sub_I_a.cc"),
            Outline("f head=7\nf.isra.0 "
                    "head=8\nf.part.2.cold.3\nf._omp_fn.0\nnested.0\n_GLOBAL__"
                    "sub_I_a.cc"));
}

TEST(Fit, SpellsSameNamedFunctionsApartButNotTheirInlinedCopies) {
  EXPECT_EQ(Shaped("f@a.c\n 1: 1 f@b.c:1 f:2\n 2: f@b.c\n 3: f.part.0@a.c\n 4: "
                   "f\nf.isra.0@b.c"),
            Spelled("f$a@a.c\n 1: 1 f$b@b.c:1 f:2\n 2: f@b.c\n 3: f@a.c\n 4: "
                    "f\nf.isra.0$b@b.c"));
}

TEST(Fit, GivesABodyWithNoFileToTheFunctionThatItResembles) {
  const std::string rivals =
      "f@a.c\n 1: 1000\n 2: 1000 f:1\n 9: 1\nf@b.c\n 1: 5\n 7: 5\n";
  const auto fitted = [](Count a, Count b,
                         absl::string_view more_of_b = " 7: 5") {
    return Spelled(absl::StrCat("f$a@a.c\n 1: ", a,
                                "\n 2: 1000 f:1\n 9: 1\nf$b@b.c\n 1: ", b, "\n",
                                more_of_b));
  };
  EXPECT_EQ(Shaped(rivals + "f\n 1: 1\n 7: 1"), fitted(1000, 6, " 7: 6"));
  EXPECT_EQ(Shaped(rivals + "f\n 1: 1\n 2: 0"), fitted(1001, 5));
  // Its positions cannot tell, and the cold one must stay cold.
  EXPECT_EQ(Shaped(rivals + "f\n 1: 900"), fitted(1900, 5));
  EXPECT_EQ(Shaped(rivals + "f\n 1: 1"), fitted(1000, 6));
}

TEST(Fit, AnAliasIsACopyAndNeverAdds) {
  constexpr absl::string_view kInput =
      "f head=5\n 1: 525\n 2: g\n  1: 9\nf.localalias head=4\n 1: 425\n 2: g\n "
      " 1: 9\n"
      "f.localalias.1\n 1: 425\nh.localalias\n 1: 3 f:1 f.localalias:2";
  for (const Format format :
       {Format::kGcov1, Format::kGcov2, Format::kGcov3, Format::kLlvmText})
    EXPECT_EQ(Shaped(kInput, {}, format),
              Outline("f head=5\n 1: 525\n 2: g\n  1: 9\nh\n 1: 3 f:3"));
  EXPECT_EQ(Shaped(kInput, {.max_nesting = 0}),
            Outline("f head=5\n 1: 525\ng head=9\n 1: 9\nh\n 1: 3 f:3"));
  EXPECT_EQ(Shaped("f@a.c\n 1: 1\nf.localalias@b.c\n 1: 7\nf@b.c\n 1: 7"),
            Spelled("f$a@a.c\n 1: 1\nf$b@b.c\n 1: 7"));
  EXPECT_EQ(Shaped("f@a.c\n 1: 1\nf.localalias@b.c\n 1: 7"),
            Spelled("f$a@a.c\n 1: 1\nf$b@b.c\n 1: 7"));
}

TEST(Fit, MultipliesAndAddsTheCopiesOfALineForGcc16) {
  constexpr absl::string_view kInput =
      "f\n 1: 450 g:1\n 1.32768: 450 g:2\n 2.1027: 10\n 3.32770: h\n  1: 1\n "
      "3.2: h\n  1: 2";
  EXPECT_EQ(Shaped(kInput),
            Outline("f\n 1: 900 g:3\n 2.3: 40\n 3.2: h\n  1: 3"));
  EXPECT_EQ(Shaped(kInput, {}, Format::kGcov2), Outline(kInput));
}

TEST(Fit, FoldsGccsClonesForClang) {
  EXPECT_EQ(Shaped("f\n 1: 1 f.isra.0:1\nf.constprop.0.cold\n 1: "
                   "2\nf.cold.1\nf.__uniq.7\nf.llvm.7",
                   {}, Format::kLlvmText),
            Outline("f\n 1: 3 f:1\nf.cold.1\nf.__uniq.7\nf.llvm.7"));
}

TEST(Fit, ScalesWhatClangHoldsIn32Bits) {
  const auto for_clang = [](absl::string_view outline) {
    return Shaped(outline, {}, Format::kLlvmExtBinary);
  };
  EXPECT_EQ(for_clang("f total=8000000000\n 1: 6000000000\n 2: 1"),
            Outline("f total=2000000000\n 1: 1500000000\n 2: 1"));
  EXPECT_EQ(for_clang("f\n 1: 4 g:3000000000 h:3000000000"),
            Outline("f\n 1: 1 g:750000000 h:750000000"));
  constexpr absl::string_view kFits =
      "f total=8000000000\n 1: 4000000000 g:4000000000\n 2: 4000000000 "
      "g:4000000000";
  EXPECT_EQ(for_clang(kFits), Outline(kFits));
}

TEST(Fit, GivesFilesWhoseNumbersCollideDifferentSuffixes) {
  ASSERT_EQ(LocalSuffix("plumless", 0), LocalSuffix("buckeroo", 0));
  EXPECT_EQ(
      Shaped("f@plumless\nf@buckeroo"),
      Outline(absl::StrCat("f", LocalSuffix("buckeroo", 0), "@buckeroo\nf",
                           LocalSuffix("plumless", 1), "@plumless")));
}

TEST(Fit, KeepsEveryCountAndChangesNothingTheSecondTime) {
  constexpr std::array kSuffixes = {"", ".part.0", ".cold", ".isra.1.llvm.7"};
  for (int seed = 0; seed < 200; ++seed) {
    std::mt19937_64 random(seed);
    NaiveProfile input;
    for (const auto& [symbol, body] : RandomProfile(random, true).functions) {
      input.functions[{symbol.first + kSuffixes[random() % 4], symbol.second}] =
          body;
    }
    const NaiveProfile fitted = Shaped(input, {.may_scale = false});
    const auto samples = [](const NaiveProfile& naive) {
      return Saturate(SampleCount(ToProfile(naive)));
    };
    EXPECT_EQ(samples(fitted), samples(input)) << seed;
    const NaiveProfile scaled = Shaped(fitted, {});
    EXPECT_EQ(Shaped(fitted, {.may_scale = false}), fitted) << seed;
    EXPECT_EQ(Shaped(scaled, {}), scaled) << seed;
  }
}

TEST(FitToRelease, GivesALineItsHottestDiscriminatorUpToGcc12) {
  constexpr absl::string_view kInput =
      "f head=1\n 1: 5 a:1\n 1.1: 9 a:2 b:3\n 1.2: 7\n 2.1: g\n  1: 1\n 2.2: "
      "g\n  1: 2";
  EXPECT_EQ(Shaped(kInput, {.gcc = 12}, Format::kGcov2),
            Outline("f head=1\n 1: 9 a:3 b:3\n 2: g\n  1: 3"));
  EXPECT_EQ(Shaped(kInput, {.gcc = 13}, Format::kGcov2), Outline(kInput));
}

TEST(FitToRelease, EstimatesMissingHeadCountsForGcc12) {
  EXPECT_EQ(Shaped("f\n 0: 0\n 1: g\n  1: 30\n 2: 900\nidle\n 1: 0",
                   {.gcc = 12}, Format::kGcov2),
            Outline("f head=30\n 0: 0\n 1: g\n  1: 30\n 2: 900\nidle\n 1: 0"));
}

TEST(FitToRelease, KeepsProportionsWhenScalingDown) {
  EXPECT_EQ(Shaped("f\n 1: 90000 a:80000 b:20000 c:1 d:0\n 2: 5 a:5",
                   {.gcc = 11}, Format::kGcov1),
            Outline("f\n 1: 90000 a:1000 b:250 c:1 d:0\n 2: 5 a:5"));
  EXPECT_EQ(Shaped(absl::StrCat("f head=1\n 1: ", Count{1} << 53,
                                " a:", Count{1} << 52, "\n 2: 0"),
                   {.gcc = 16}),
            Outline(absl::StrCat("f head=1\n 1: ", Count{1} << 43,
                                 " a:", Count{1} << 42, "\n 2: 0")));
}

TEST(Rename, MapsPathsAndNamesOnceAndJoinsWhatCoincides) {
  EXPECT_EQ(
      Shaped("f@/a/x.c head=1\nf@/b/x.c head=2\ng@/a/sub/y.c\nh",
             {.path_prefixes = {{"/a/", ""}, {"/b/", ""}, {"/a/sub", "s"}},
              .fit = false}),
      Outline("f@x.c head=3\ng@s/y.c\nh"));
  EXPECT_EQ(Shaped("a head=1\n 1: 1 b:1 c:2\n 2: a.part.0\nb head=2\nc head=4",
                   {.renames = {{"a", "b"}, {"b", "c"}}, .fit = false}),
            Outline("b head=1\n 1: 1 c:3\n 2: b.part.0\nc head=6"));
}

TEST(Rename, RefusesBadLines) {
  Renames renames;
  const auto parse = [&](absl::string_view text) {
    return ParseRenames(Unwrap(SplitTextLines("r", text)), renames);
  };
  EXPECT_OK(parse("a\tb # why\na  b"));
  EXPECT_THAT(parse("a c"), FailsWith("r:1: a is renamed to both b and c"));
  EXPECT_THAT(parse("\nf(int, int) g"),
              FailsWith("r:2: expected an old and a new name"));
}

TEST(FilterFunctions, MatchesMangledOrDemangledNames) {
  ShapeOptions options;
  ASSERT_OK(options.keep_functions.Add("^ns::"));
  ASSERT_OK(options.keep_functions.Add("^main$"));
  ASSERT_OK(options.drop_functions.Add("4slow"));
  EXPECT_EQ(
      Shaped("_ZN2ns4fastEv\n 1: other\n_ZN2ns4slowEv\nmain\nother", options),
      Outline("_ZN2ns4fastEv\n 1: other\nmain"));
  EXPECT_THAT(options.keep_functions.Add("("),
              FailsWith("bad regular expression"));
}

TEST(KeepHottest, CountsInlinedSamplesAndBreaksTiesByName) {
  constexpr absl::string_view kHot = "z\n 1: g\n  1: 700\n";
  const std::string input = absl::StrCat(
      kHot, "c\n 1: 100\nb\n 1: 100\nd\n 1: 100\na head=9999\n 1: 0");
  const NaiveProfile two = Outline(absl::StrCat(kHot, "b\n 1: 100"));
  EXPECT_EQ(Shaped(input, {.top_functions = 2}), two);
  EXPECT_EQ(Shaped(input, {.coverage_percent = 70}), Outline(kHot));
  EXPECT_EQ(Shaped(input, {.coverage_percent = 70.01}), two);
  EXPECT_EQ(Shaped(input, {.coverage_percent = 100}).functions.size(), 4);
  EXPECT_EQ(Shaped(input, {.min_fraction = 0.1}).functions.size(), 4);
  EXPECT_EQ(Shaped(input, {.min_fraction = 0.1001}), Outline(kHot));
  EXPECT_EQ(Shaped(input, {.min_fraction = 0}), Outline(input));
}

TEST(LimitSiblings, KeepsTheHottestAtEachPlace) {
  constexpr absl::string_view kTargets = "f\n 1: 9 c:5 b:5 a:1\n 2: 9 d:1\n";
  constexpr absl::string_view kCalls =
      " 3: x\n  1: 1\n 3: y\n  1: z\n   1: 2\n 4: x";
  const std::string input = absl::StrCat(kTargets, kCalls);
  EXPECT_EQ(Shaped(input, {.max_call_targets = 1}),
            Outline(absl::StrCat("f\n 1: 9 b:5\n 2: 9 d:1\n", kCalls)));
  EXPECT_EQ(Shaped(input, {.max_call_targets = 0}),
            Outline(absl::StrCat("f\n 1: 9\n 2: 9\n", kCalls)));
  EXPECT_EQ(Shaped(input, {.max_inlined_per_location = 1}),
            Outline(absl::StrCat(kTargets, " 3: y\n  1: z\n   1: 2\n 4: x")));
}

TEST(LimitNesting, MovesDeeperBodiesToTheTopAndKeepsTheTotal) {
  EXPECT_EQ(Shaped(R"(
    a head=1 total=15
      1: b total=14
        1: 2
        2: c total=12
          1: 3 t:1
          2: d total=9
            1: 4
            2: a total=5
              7: 5
    c head=10 total=6
      1: 6)",
                   {.max_nesting = 1}),
            Outline(R"(
    a head=6 total=8
      7: 5
      1: b total=2
        1: 2
    c head=13 total=13
      1: 9 t:1
      2: d total=4
        1: 4)"));
}

size_t SizeOf(const NaiveProfile& naive, Compression compression) {
  Profile profile = ToProfile(naive);
  StringSink out;
  const std::unique_ptr<ByteSink> sink = Compress(compression, out);
  EXPECT_OK(WriteProfile(profile, {}, *sink));
  EXPECT_OK(sink->Finish());
  return out.contents().size();
}

TEST(LimitSize, KeepsAsManyOfTheHottestAsFit) {
  std::mt19937_64 random(1);
  NaiveProfile input;
  for (int i = 0; i < 60; ++i)
    input.functions[{absl::StrCat("f", i), ""}] =
        RandomProfile(random, false).functions.begin()->second;
  // So that dropping a function cannot change the scale.
  input = Shaped(input, {});
  for (const Compression compression :
       {Compression::kNone, Compression::kGzip}) {
    for (const size_t count : {2, 17, 59, 60}) {
      const NaiveProfile hottest = Shaped(input, {.top_functions = count});
      const size_t size = SizeOf(hottest, compression);
      EXPECT_LE(SizeOf(Shaped(input, {.size_limit = size - 1,
                                      .compression = compression}),
                       compression),
                size - 1);
      if (compression != Compression::kNone) continue;
      EXPECT_EQ(Shaped(input, {.size_limit = size}), hottest);
      EXPECT_EQ(Shaped(input, {.size_limit = size - 1}).functions.size(),
                count - 1);
    }
  }
  Profile profile = ToProfile(input);
  WriteOptions write;
  EXPECT_THAT(Shape(profile, {.size_limit = 100}, write),
              FailsWith("the hottest function alone takes"));
}

TEST(LimitSize, FillsACompressedOutputInFewTries) {
  std::mt19937_64 random(1);
  NaiveProfile input;
  for (int i = 0; i < 2000; ++i)
    input.functions[{absl::StrCat("f", i), ""}]
        .positions[MakeLocation(i % 50, 0)] = {1 + random() % 100'000};
  const size_t limit = SizeOf(input, Compression::kGzip) / 2;
  const auto size_of = [](Profile& part) {
    return SizeOf(ToNaive(part), Compression::kGzip);
  };
  const size_t size = SizeOf(
      Shaped(input, {.size_limit = limit, .compression = Compression::kGzip}),
      Compression::kGzip);
  EXPECT_LE(size, limit);
  EXPECT_GE(size, limit - limit / 100);

  int tries = 0;
  EXPECT_OK(
      CountThatFit(ToProfile(input), limit, limit / 100, [&](Profile& part) {
        ++tries;
        return size_of(part);
      }));
  EXPECT_LE(tries, 4);
}

TEST(Clones, AreFilteredAndRankedWithTheirFunction) {
  constexpr absl::string_view kInput =
      "hot\n 1: 10\nhot.part.0\n 1: 10\nz\n 1: 15";
  ShapeOptions without_hot;
  ASSERT_OK(without_hot.drop_functions.Add("^hot$"));
  for (const Format format : {Format::kGcov2, Format::kGcov3}) {
    EXPECT_EQ(Shaped(kInput, without_hot, format), Outline("z\n 1: 15"));
    EXPECT_EQ(Shaped(kInput, {.top_functions = 1}, format),
              Outline("hot\n 1: 20"));
  }
}

TEST(LimitNesting, AMovedCallBecomesATargetOfItsLine) {
  EXPECT_EQ(
      Shaped("f\n 1: 9 a:1\n 1: a\n  0: 6\n 2: b\n  0: 3", {.max_nesting = 0}),
      Outline("f\n 1: 9 a:7\na head=6\n 0: 6\nb head=3\n 0: 3"));
}

}  // namespace
}  // namespace afdo
