#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <random>

#include "gcov_model/gcda/flow.h"
#include "gcov_model/gcda/function_match.h"
#include "gcov_model/gcda/object_path.h"
#include "gcov_model/gcda/twins.h"
#include "gcov_model/gcda/value_site.h"

namespace afdo {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Pair;

TEST(ObjectPathTest, MapsWholeNamesWithEitherSeparator) {
  const struct {
    const char *path, *from, *to, *mapped;
  } cases[] = {
      {"ci/job2/a.gcda", "ci/job2", "ci/job1", "ci/job1/a.gcda"},
      {"ci/job2/a.gcda", "/ci/job2/", "/x", "x/a.gcda"},
      {"ci/job22/a.gcda", "ci/job2", "x", "ci/job22/a.gcda"},
      {"ci/job2/a.gcda", "ci/job2", "", "a.gcda"},
      {"ci/job2/a.gcda", "ci/job2", ".", "a.gcda"},
      {"ci/job2/a.gcda", "ci", "../../etc", "etc/job2/a.gcda"},
      {"a.gcda", "", "x/y", "x/y/a.gcda"},
      {"a.gcda", "a.gcda", "x", "a.gcda"},
      {"#ci#job2#a.gcda", "/ci/job2", "/ci/job1", "#ci#job1#a.gcda"},
      {"#ci#job2#a.gcda", "#ci#job2", "#x", "#x#a.gcda"},
      {"#ci#job2#b#a.gcda", "/ci/job2", "", "b#a.gcda"},
      {"p/#ci#job2#a.gcda", "/ci/job2", "/x", "p/#x#a.gcda"},
      {"p/#ci#job2#a.gcda", "p", "q", "q/#ci#job2#a.gcda"},
      {"p/#ci#job2#a.gcda", "p/#ci#job2#", "q/#ci#job1#", "q/#ci#job1#a.gcda"},
      {"p/#ci#job2#a.gcda", "p/#ci#job2#", "#ci#job1#", "#ci#job1#a.gcda"}};
  for (const auto& [path, from, to, mapped] : cases)
    EXPECT_EQ(MapObjectPath(path, {{from, to}}), mapped) << from << "=" << to;
  EXPECT_EQ(MapObjectPath("a/b/c.gcda", {{"a/b", "x"}, {"a", "y"}, {"y", "z"}}),
            "y/b/c.gcda");
}

// One function for each flow. `salt` stands for the path of the checkout, which
// changes the idents of all but the first.
ObjectNotes Object(const std::vector<uint32_t>& flows, uint32_t salt = 0) {
  ObjectNotes notes = {{.version = 0x4232322a, .checksum = salt}};
  for (const uint32_t flow : flows) {
    const auto place = static_cast<uint32_t>(notes.functions.size());
    notes.functions.push_back({.ident = place == 0 ? 7 : 100 * salt + place,
                               .lineno_checksum = 100 * salt + place,
                               .cfg_checksum = flow});
  }
  return notes;
}

TEST(FunctionMatchTest, LocalFunctionsMatchByPlaceOrByARareFlow) {
  constexpr uint32_t kNone = kNoFunction;
  EXPECT_THAT(MatchFunctions(Object({1, 2, 2, 3}, 1), Object({1, 2, 2, 3}, 2)),
              ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(MatchFunctions(Object({1, 2, 2, 3}, 1), Object({9, 2, 2, 8}, 2)),
              ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(
      MatchFunctions(Object({1, 2, 2, 3}, 1), Object({1, 2, 2, 2, 3}, 2)),
      ElementsAre(0, kNone, kNone, 4));
  EXPECT_THAT(
      MatchFunctions(Object({1, 2, 2, 3, 4}, 1), Object({1, 5, 2, 2, 3}, 2)),
      ElementsAre(0, kNone, kNone, 4, kNone));
}

TEST(FunctionMatchTest, APublicFunctionMatchesOnlyByItsName) {
  ObjectNotes build = Object({1, 2}, 2);
  build.functions[1].name = "main";
  build.functions[1].ident = 108032747;
  EXPECT_THAT(MatchFunctions(Object({1, 2}, 1), build),
              ElementsAre(0, kNoFunction));
}

struct Placed {
  const char* path;
  std::vector<uint32_t> holders;
  ObjectNotes notes;
};

std::optional<Twins> Across(const std::vector<Placed>& files) {
  std::vector<HeldPath> paths;
  paths.reserve(files.size());
  for (const Placed& file : files) paths.push_back({file.path, file.holders});
  return FindTwinsAcross(paths, std::nullopt,
                         [&](size_t i) { return files[i].notes; });
}

TEST(TwinsTest, TellsMovedTreesFromProgramsThatShareASource) {
  const ObjectNotes lib = Object({1, 2});
  const ObjectNotes main = Object({3});
  const Twins moved = Across({{"ci/1/b/lib.gcda", {0}, lib},
                              {"ci/1/b/main.gcda", {0}, main},
                              {"ci/2/b/lib.gcda", {1}, lib},
                              {"ci/2/b/main.gcda", {1}, main},
                              {"ci/3/b/main.gcda", {2}, main},
                              {"opt/dep.gcda", {0, 1, 2}, lib}})
                          .value();
  EXPECT_TRUE(moved.most);
  EXPECT_THAT(moved.prefixes,
              ElementsAre(Pair("ci/2/", "ci/1/"), Pair("ci/3/", "ci/1/")));

  const Twins elsewhere = Across({{"1/lib.gcda", {0}, Object({1, 2}, 1)},
                                  {"2/lib.gcda", {1}, Object({1, 2}, 2)}})
                              .value();
  EXPECT_TRUE(elsewhere.most);
  EXPECT_THAT(elsewhere.prefixes, IsEmpty());

  EXPECT_FALSE(Across({{"a/lib.gcda", {0}, lib},
                       {"a/main.gcda", {0}, main},
                       {"b/lib.gcda", {1}, lib},
                       {"b/main.gcda", {1}, Object({4})}})
                   .value()
                   .most);
  EXPECT_FALSE(
      Across({{"a.dir/lib.gcda", {0}, lib}, {"b.dir/lib.gcda", {1}, lib}}));
  EXPECT_FALSE(
      Across({{"a/lib.gcda", {0, 1}, lib}, {"b/lib.gcda", {1, 2}, lib}}));
}

TEST(TwinsTest, CheckoutsNeedShareOnlyALibrary) {
  const auto are_checkouts = [](const char* own, const char* other) {
    return Across({{"1/b/lib.gcda", {0}, Object({1, 2})},
                   {own, {0}, Object({3})},
                   {"2/b/lib.gcda", {1}, Object({1, 2})},
                   {other, {1}, Object({4})}})
        .value()
        .most;
  };
  EXPECT_TRUE(are_checkouts("1/b/test1.gcda", "2/b/test2.gcda"));
  EXPECT_FALSE(are_checkouts("1/b/main.gcda", "2/b/main.gcda"));
  EXPECT_FALSE(are_checkouts("app.gcda", "2/b/test2.gcda"));
}

TEST(TwinsTest, OneTreeRepeatsItselfOnlyIfAllOfItsBranchesDo) {
  const auto same = [](size_t) { return Object({1}); };
  EXPECT_THAT(
      FindTwinsWithin({"#ci#1#a.gcda", "#ci#2#a.gcda"}, same).value().prefixes,
      ElementsAre(Pair("#ci#2#", "#ci#1#")));
  EXPECT_FALSE(FindTwinsWithin(
      {"b/app/main.gcda", "b/shared/a.gcda", "b/static/a.gcda"}, same));
}

TEST(FlowTest, NoArcMayComeOutNegative) {
  // Block 2 calls a function, and 3 chooses between 4 and the exit.
  const FunctionNotes function = {.blocks = 5,
                                  .arcs = {{0, 2, true, false},
                                           {2, 3, true, false},
                                           {2, 1, false, true},
                                           {3, 4, true, false},
                                           {3, 1, false, false},
                                           {4, 1, false, false}}};
  EXPECT_TRUE(FlowBalances(function, {5, 5, 5}));
  EXPECT_FALSE(FlowBalances(function, {5, 5, 6}));
  EXPECT_TRUE(FlowBalances(function, {5, 0, 0}));  // The call never returned.
  EXPECT_TRUE(FlowBalances(function, {1, 2, 2}));  // It returned twice.
}

// Each round brings one value, and many that never come again and are hotter.
TEST(ValueSiteTest, NoValueLosesMoreThanItsBoundOverManyRounds) {
  const std::tuple<CounterRule, Count, Count> cases[] = {
      {CounterRule::kTop32, 8, 18},
      {CounterRule::kTop4, 1, 4},
      {CounterRule::kSingleValue, 0, 2}};
  for (const auto& [rule, noise, part] : cases) {
    std::mt19937 random(1);
    ValueSite site;
    Count total = 0;
    int64_t fresh = 1;
    const auto add = [&](int64_t value, Count count) {
      total += count;
      auto known = std::ranges::find(site.values, value, &ValueCount::value);
      if (known == site.values.end())
        return site.values.push_back({value, count});
      known->count += count;
    };
    while (fresh <= 32) add(fresh++, 100);
    for (int round = 0; round < 500; ++round) {
      add(0, 90);
      for (Count i = 0; i < noise; ++i) add(fresh++, 91 + random() % 9);
      ChargeForOverflow(rule, site);
    }
    const ValueCount hottest =
        std::ranges::max(site.values, {}, &ValueCount::count);
    EXPECT_EQ(hottest.value, 0);
    EXPECT_LE(hottest.count, 500 * 90);
    EXPECT_GE(hottest.count + total / part, 500 * 90);
  }
}

}  // namespace
}  // namespace afdo
