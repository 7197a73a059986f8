#include <set>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/inputs/input_list.h"
#include "afdo/inputs/path_date.h"
#include "afdo/inputs/weigh_inputs.h"
#include "afdo/testing/status_matchers.h"

namespace afdo {
namespace {

using ::testing::ElementsAre;

TEST(Weight, RefusesWhatIsNoWeight) {
  EXPECT_THAT(Weight::Parse("-1"), FailsWith("negative"));
  EXPECT_THAT(Weight::Parse("nan"), FailsWith("not a number"));
  EXPECT_THAT(Weight::Parse("two"), FailsWith("not a number"));
  EXPECT_THAT(Weight::Parse("inf"), FailsWith("too large"));
  EXPECT_THAT(Weight::Parse("9223372036854775808"), FailsWith("too large"));
  EXPECT_EQ(Unwrap(Weight::Parse("9223372036854775807")).whole, kMaxGccCount);
  EXPECT_THAT(Weight::Parse("-1e-400"), FailsWith("negative"));
  EXPECT_EQ(Unwrap(Weight::Parse(" +1e-400")), (Weight{0, 1}));
  EXPECT_TRUE(Unwrap(Weight::Parse("0.0e-400")).is_zero());
  EXPECT_EQ(Unwrap(Weight::Parse(" +2.5 ")), (Weight{2, uint64_t{1} << 63}));
}

// Each input as "WEIGHT*PATH".
absl::StatusOr<std::vector<std::string>> ParseList(
    absl::string_view text, const std::set<std::string>& files) {
  AFDO_ASSIGN_OR_RETURN(const std::vector<MergeInput> inputs,
                        ParseInputList(Unwrap(SplitTextLines("list", text)),
                                       [&](const std::string& path) {
                                         return files.contains(path);
                                       }));
  std::vector<std::string> result;
  result.reserve(inputs.size());
  for (const MergeInput& input : inputs)
    result.push_back(absl::StrCat(input.weight.ToDouble(), "*", input.path));
  return result;
}

TEST(InputList, TakesPathsWithSpacesCommasAndHashes) {
  EXPECT_THAT(Unwrap(ParseList("a b\n0.5 , a b\nx,y\n3,x,y\n2024,run\nc "
                               "#1\n2,a b # old, slow\n4,\"x,y\"\nmissing,z",
                               {"a b", "x,y", "2024,run", "c #1"})),
              ElementsAre("1*a b", "0.5*a b", "1*x,y", "3*x,y", "1*2024,run",
                          "1*c #1", "2*a b", "4*x,y", "1*missing,z"));
}

TEST(InputList, TakesWhatSpreadsheetsSave) {
  EXPECT_THAT(Unwrap(ParseList("2;a\n3\ta\n4,a,\n,\n\"5\",\"a\"", {"a"})),
              ElementsAre("2*a", "3*a", "4*a", "5*a"));
  EXPECT_THAT(ParseList("0,5;a", {"a"}), FailsWith("decimal point"));
}

TEST(InputList, RefusesWhatIsAmbiguousOrWrong) {
  EXPECT_THAT(ParseList("2,a", {"a", "2,a"}),
              FailsWith("list:1: both '2,a' and 'a' exist"));
  EXPECT_THAT(ParseList("\n0,5,a", {"a"}),
              FailsWith("list:2: there is no file '5,a'; write a weight with a "
                        "decimal point"));
  EXPECT_THAT(ParseList("-1,a", {"a"}),
              FailsWith("list:1: weight -1 is negative"));
  EXPECT_THAT(ParseList("75%,a", {"a"}),
              FailsWith("weight '75%' is not a number"));
  EXPECT_THAT(ParseList("3,", {}), FailsWith("no path"));
}

TEST(DateInPath, IsTheLastRealDate) {
  const absl::CivilDay day(2026, 3, 9);
  for (const char* path :
       {"2026-03-09", "2025-01-01/host-20260309.gcov", "20260309T1200",
        "20260309235959.prof", "2026-03-09-12345678.afdo",
        "2026-03-09/2026-02-30", "2026-03-09/920260401", "2026_03_09",
        "app.2026.03.09.afdo", "2025-01-01/2026/03/09/host.gcov",
        "2026-03-09-475098962ef0354c062a069810ad20610216e70e.gcov",
        "2026-03-09-20110216fe", "2026-03-09/v1-g20110216a",
        "2026-03-09/20110216-e89b-12d3-a456-201102161200",
        "2026-03-09/201102169999", "trace20260309", "20260309cache"}) {
    EXPECT_EQ(DateInPath(path), day) << path;
  }
  for (const char* path :
       {"run-17.gcov", "2026-03_09", "2026-03-091", "ab20260309", "2026"})
    EXPECT_EQ(DateInPath(path), std::nullopt) << path;
}

TEST(ApplyAgeing, CountsBackFromTheNewestInputInUse) {
  InputSet set;
  std::vector<InputReport>& inputs = set.reports;
  inputs = {{"2001-01-15"},
            {"2001-01-08"},
            {"2001-01-01"},
            {"2000-12-31"},
            {.path = "2020-01-01", .weight = {0}}};
  ASSERT_OK(ApplyAgeing({.half_life_days = 7, .max_age_days = 14}, set));
  EXPECT_EQ(inputs[0].freshness, 1);
  EXPECT_EQ(inputs[1].freshness, 0.5);
  EXPECT_EQ(inputs[2].freshness, 0.25);
  EXPECT_TRUE(inputs[2].used());
  EXPECT_EQ(inputs[3].left_out, "it is 15 days older than the newest input");

  inputs = {{"2020-01-04"}, {"2020-01-01"}};
  ASSERT_OK(ApplyAgeing({.half_life_days = 10}, set));
  EXPECT_DOUBLE_EQ(inputs[1].freshness, 0.81225239635623552);
  ASSERT_OK(ApplyAgeing({.half_life_days = 1e-300}, set));
  EXPECT_EQ(inputs[1].freshness, std::numeric_limits<double>::min());

  inputs = {{"undated.gcov"}};
  EXPECT_THAT(ApplyAgeing({.max_age_days = 1}, set),
              FailsWith("undated.gcov: no date"));
}

}  // namespace
}  // namespace afdo
