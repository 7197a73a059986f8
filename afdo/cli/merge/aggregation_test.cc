#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "afdo/testing/naive_gcov.h"
#include "afdo/testing/sandbox.h"

namespace afdo {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class AggregationTest : public SandboxTest {
 protected:
  void Sampled(absl::string_view path, absl::string_view function,
               Count count) const {
    Write(path, Gcov(absl::StrCat(function, "\n 1: ", count)));
  }
  // Returns the messages.
  std::string ExpectMerge(absl::string_view arguments,
                          absl::string_view outline) const {
    const RunResult result =
        Run(absl::StrCat("afdo_merge -o out.gcov ", arguments));
    EXPECT_THAT(result, Succeeds());
    EXPECT_EQ(Load(Path("out.gcov")), Outline(outline)) << arguments;
    return result.err;
  }
};

TEST_F(AggregationTest, TakesWeightsFromFlagsListsAndResponseFiles) {
  Sampled("a, b", "f", 100);
  Sampled("c", "g", 100);
  Write("list", "\xef\xbb\xbf# hosts\r\n0.5,a, b\r\n\r\n0,c\r\n");
  Write("arguments", "--weighted-input '2,a, b'\n-f list");
  EXPECT_THAT(ExpectMerge("@arguments", "f\n 1: 250"),
              AllOf(HasSubstr("a, b is given twice"),
                    HasSubstr("Left out c: its weight is 0")));
  EXPECT_THAT(Run("afdo_merge -o out --weighted-input=-1,c"),
              IsRefusedWith("negative"));
  EXPECT_THAT(Run("echo 2,gone | afdo_merge -o out -f -"),
              IsRefusedWith("standard input:1: gone: cannot open"));
}

TEST_F(AggregationTest, AnInputOfWeight0MustExistToo) {
  Sampled("a", "f", 1);
  EXPECT_THAT(
      Run("afdo_merge -o out --failure-mode=all --weighted-input=0,5,a a"),
      IsRefusedWith("decimal point"));
  EXPECT_THAT(Run("afdo_merge -o out --weighted-input=0,gone a"),
              IsRefusedWith("gone: cannot open"));
  EXPECT_THAT(ExpectMerge("-q --failure-mode=all --weighted-input=0,gone a",
                          "f\n 1: 1"),
              HasSubstr("skipped gone: cannot open"));
}

TEST_F(AggregationTest, WarnsOfRenamesAndPrefixesThatMatchNothing) {
  Sampled("a", "f@x/a.c", 1);
  Write("good", "f g\nabsent h\n");
  Write("bad", "f() h\n");
  EXPECT_EQ(ExpectMerge("-q a --rename-file good --path-prefix-map x=y",
                        "g@y/a.c\n 1: 1"),
            "");
  EXPECT_THAT(
      ExpectMerge(
          "-q a --rename-file good --rename-file bad --path-prefix-map z=y",
          "g@x/a.c\n 1: 1"),
      AllOf(HasSubstr("bad renames nothing"),
            HasSubstr("matches no source path")));
}

TEST_F(AggregationTest, OnlyZerosAreAsEmptyAsNoFunctions) {
  Sampled("zeros", "f", 0);
  EXPECT_THAT(Run("afdo_merge -q -o out zeros"),
              AllOf(IsRefusedWith("zeros has no samples"),
                    IsRefusedWith("--allow-empty")));
  ExpectMerge("zeros --allow-empty", "f\n 1: 0");
}

TEST_F(AggregationTest, CountsAgesFromAGivenDay) {
  Sampled("d/2001/01/01/x", "a", 100);
  Sampled("d/2001_01_08", "b", 100);
  Sampled("d/2001.01.16", "c", 100);
  EXPECT_THAT(ExpectMerge("--as-of 2001-01-15 --half-life 7 --max-age 13 d",
                          "b\n 1: 50"),
              AllOf(HasSubstr("14 days older than 2001-01-15"),
                    HasSubstr("is newer than 2001-01-15")));
  EXPECT_THAT(Run("afdo_merge -o out --as-of 01/02/2001 d"),
              IsRefusedWith("is not a date"));
  Sampled("d/2199-01-01", "e", 100);
  EXPECT_THAT(
      Run("afdo_merge -o out --max-age 14 --failure-mode=all d"),
      IsRefusedWith("d/2199-01-01: its date, 2199-01-01, is in the future"));
  EXPECT_THAT(Run("touch -d '2 days' d/2001.*; afdo_merge -o out --max-age 14 "
                  "--date-from=mtime d"),
              IsRefusedWith("is in the future"));
}

TEST_F(AggregationTest, ADirectoryWithNoProfilesIsAnError) {
  EXPECT_THAT(Run("mkdir none; echo hello >none/notes; afdo_merge -o out none"),
              IsRefusedWith("none: the directory holds no profiles"));
}

TEST_F(AggregationTest, CompressesByTheOutputsName) {
  Sampled("a", "f", 1);
  EXPECT_THAT(
      Run("set -e; for o in out out.gz out.ZST; do afdo_merge -o $o a; done;"
          "gzip -dc <out.gz | cmp - out; zstd -dc <out.ZST | cmp - out"),
      Succeeds());
}

TEST_F(AggregationTest, NamesSkippedInputsEvenWhenQuiet) {
  Sampled("a", "f", 1);
  ASSERT_THAT(Run("head -c -1 a >cut"), Succeeds());
  EXPECT_THAT(ExpectMerge("-q --failure-mode=all a cut gone", "f\n 1: 1"),
              AllOf(HasSubstr("skipped cut: byte "),
                    HasSubstr("skipped gone: cannot open")));
}

TEST_F(AggregationTest, BlendsDirectoriesByShare) {
  Sampled("field/a.gcov", "a", 10);
  Sampled("field/b.gcov", "b", 20);
  Sampled("bench/c.gcov", "c", 1000);
  ExpectMerge(
      "--normalize --weighted-input=75,field/ --weighted-input=25,bench/",
      "a\n 1: 1000\nb\n 1: 2000\nc\n 1: 1000");
}

TEST_F(AggregationTest, AgesByPathOrModificationTime) {
  Sampled("d/2001-01-15.gcov", "a", 100);
  Sampled("d/20010108.gcov", "b", 100);
  Sampled("d/2000-01-01.gcov", "c", 100);
  ExpectMerge("--half-life 7 --max-age 14 d", "a\n 1: 100\nb\n 1: 50");
  ASSERT_THAT(Run("touch -d 2010-01-01 d/*; touch -d 2010-01-03 d/2000-*"),
              Succeeds());
  ExpectMerge("--half-life 1 --date-from=mtime d",
              "a\n 1: 25\nb\n 1: 25\nc\n 1: 100");
}

TEST_F(AggregationTest, EachShapingFlagReachesItsTransformAndReports) {
  Write("a", Gcov("f@x/a.c\n 1: 60 t:3 u:1\n 2: g\n  1: 10\n  2: h\n   1: 5\n "
                  "2: h\n  1: 5\nk\n 1: 20"));
  Write("renames", "k m\n");
  for (const auto& [flag, report] :
       std::vector<std::pair<std::string, std::string>>{
           {"--function ^f",
            "--function removed 20% of the samples; 2 functions became 1"},
           {"--no-function=f",
            "--no-function removed 80% of the samples and 100% of the calls"},
           {"--top-functions 1", "--top-functions removed 20%"},
           {"--coverage 80%", "--coverage removed 20%"},
           {"--sample_threshold_frac 0.21",
            "--sample_threshold_frac removed 20%"},
           {"--output-size-limit 2240", "--output-size-limit removed 20%"},
           {"--max_call_targets 1",
            "--max_call_targets removed 0% of the samples and 25% of the "
            "calls"},
           {"--drop-call-targets",
            "--drop-call-targets removed 0% of the samples and 100% of the "
            "calls"},
           {"--max_inline_callsite_nesting_level 2",
            "removed 0% of the samples; 2 functions became 3"},
           {"--flatten",
            "--flatten removed 0% of the samples; 2 functions became 4"},
           {"--inline_instances_at_same_loc_cutoff 1", "_cutoff removed 5%"}}) {
    EXPECT_THAT(Run("afdo_merge -o out a " + flag).err, HasSubstr(report));
  }
  ExpectMerge("a --path-prefix-map x=y --rename-file renames --function m",
              "m\n 1: 20");
  EXPECT_THAT(Run("afdo_merge -o plain a && afdo_merge -o out a "
                  "--max_call_targets 0 --strip_symbols_regex= "
                  "--max_inline_callsite_nesting_level=0 "
                  "--inline_instances_at_same_loc_cutoff -1 && cmp plain out"),
              Succeeds());
}

TEST_F(AggregationTest, TheManifestRecordsTheReleaseReproducibly) {
  Sampled("a", "f", 30);
  Sampled("b\"\xff", "g", 20);
  Write("bad", "");
  constexpr absl::string_view kMerge =
      "afdo_merge --failure-mode=all --top-functions 1 ";
  ASSERT_THAT(Run(absl::StrCat(kMerge,
                               "-o out.gz --manifest m1 a --weighted-input "
                               "0.5,b\\\"$'\\xff' bad && ",
                               kMerge,
                               "-j1 -o other.gz --manifest m2 bad "
                               "--weighted-input 0.5,b\\\"$'\\xff' a")),
              Succeeds());
  EXPECT_EQ(Read("m1"), Read("m2"));
  const auto facts = [&](const std::string& file) {
    return absl::StrCat(
        R"("size":)", Read(file).size(), R"(,"sha256":")",
        Run("sha256sum " + file).out.substr(0, 64),
        R"(","format":"gcovversion3","functions":1,"samples":30)");
  };
  EXPECT_THAT(
      absl::StrReplaceAll(Read("m1"), {{" ", ""}, {"\n", ""}}),
      AllOf(
          HasSubstr(
              R"("options":{"failure-mode":["all"],"top-functions":["1"]})"),
          HasSubstr(R"({"path":"a",)" + facts("a") +
                    R"(,"weight":1,"share":0.75})"),
          HasSubstr(R"("path":"b\"\ufffd")"),
          HasSubstr(R"("weight":0.5,"share":0.25)"),
          HasSubstr(
              R"("skipped":[{"path":"bad","reason":"bad:byte0:thefileisempty"}])"),
          HasSubstr(
              R"("name":"top-functions","functions_removed":1,"samples_removed":10,"share_removed":0.25)"),
          HasSubstr(R"("output":{)" + facts("out.gz"))));
}

TEST_F(AggregationTest, TheManifestOverwritesNoProfileAndNeedsASuccess) {
  Sampled("a", "f", 1);
  EXPECT_THAT(Run("afdo_merge -o out --manifest ./a a"),
              IsRefusedWith("would overwrite the input"));
  EXPECT_THAT(Run("afdo_merge -o out --manifest tree/a.gcda a"),
              IsRefusedWith("names a .gcda file"));
  EXPECT_THAT(Run("afdo_merge -o out --manifest ./out a"),
              IsRefusedWith("the same file"));
  EXPECT_THAT(Run("afdo_merge -o out --manifest m a --function none"),
              IsRefusedWith("no functions"));
  EXPECT_THAT(List(), ::testing::ElementsAre("a"));
}

TEST_F(AggregationTest, ASkippedInputIsNotTheNewest) {
  Sampled("2001-01-01", "a", 100);
  Sampled("2001-01-02", "b", 100);
  Write("2001-02-01", "");
  ExpectMerge("--failure-mode=all --max-age 5 --half-life 1 2001-*",
              "a\n 1: 50\nb\n 1: 100");
  ExpectMerge(
      "--failure-mode=all --max-age 5 --date-from=mtime 2001-01-01 gone",
      "a\n 1: 100");
}

TEST_F(AggregationTest, AShareThatCannotBeMetIsAnError) {
  Sampled("field/2001-03-01.gcov", "a", 1);
  Sampled("bench/2001-01-01.gcov", "b", 1);
  Sampled("zeros", "c", 0);
  for (const char* arguments :
       {"--max-age 14 field bench",
        "--max-age 14 field/* --weighted-input=0.25,bench/2001-01-01.gcov",
        "field --weighted-input=25,zeros",
        "--failure-mode=all --weighted-input=3,field gone"}) {
    EXPECT_THAT(Run(absl::StrCat("afdo_merge -o out --normalize ", arguments)),
                IsRefusedWith("cannot get its share"))
        << arguments;
  }
  ExpectMerge("--normalize --max-age 14 field/* bench/*", "a\n 1: 1");
  ExpectMerge("--normalize --max-age 14 field --weighted-input=0,bench",
              "a\n 1: 1");
  EXPECT_THAT(ExpectMerge("-q --max-age 14 field bench", "a\n 1: 1"),
              HasSubstr("every file of the directory that holds bench/"));
}

}  // namespace
}  // namespace afdo
