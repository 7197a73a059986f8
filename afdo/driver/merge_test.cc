#include "afdo/driver/merge.h"

#include "absl/strings/str_cat.h"
#include "afdo/formats/profile_io.h"
#include "afdo/merge/merge_files.h"
#include "afdo/testing/naive_gcov.h"
#include "afdo/testing/sandbox.h"
#include "afdo/testing/status_matchers.h"
#include "afdo/transform/convert.h"

namespace afdo {
namespace {

class DriverTest : public SandboxTest {
 protected:
  MergeInput Tree(absl::string_view run) const {
    return {Runfile(absl::StrCat("testdata/gcda/gcc12/", run))};
  }

  const MergeInput a_ = {Write(
      "2001-01-01", Gcov("f@a.c\n 1: 100\nf@b.c\n 1: 8\n 2: f@a.c\n  1: 2"))};
  const MergeInput b_ = {
      Write("2001-01-02", Gcov("f.cold@a.c\n 1: 1\n 2: f@b.c"))};
};

TEST_F(DriverTest, OneRequestCanBeMadeTwice) {
  const MergeRequest request = {
      Path("out.gz"), {a_, b_}, {.ageing = {.half_life_days = 1}}};
  for (int again = 0; again < 2; ++again) {
    const MergeReport report = Merge(request);
    ASSERT_OK(report.status);
    EXPECT_EQ(report.inputs.at(0).weight.ToDouble(), 0.5);
    EXPECT_EQ(report.inputs[0].functions, 2);
    EXPECT_EQ(report.output.format_name, "gcov version 3");
    EXPECT_EQ(
        Load(Path("out.gz")),
        Outline("f@a.c\n 1: 51\n 2: f@b.c\nf@b.c\n 1: 4\n 2: f@a.c\n  1: 1"));
  }
}

TEST_F(DriverTest, AFailedMergeStillReportsAndWritesNothing) {
  const MergeReport report =
      Merge({.output = Path("out"),
             .inputs = {{Write("bad", "")}},
             .options = {.failure_mode = FailureMode::kNever},
             .manifest = Path("manifest")});
  EXPECT_THAT(report.status, FailsWith("--allow-empty"));
  EXPECT_TRUE(report.inputs.at(0).failed);
  EXPECT_FALSE(Exists("out") || Exists("manifest"));
}

TEST_F(DriverTest, RefusesAnOptionOfAnotherKind) {
  EXPECT_THAT(Merge({.output = Path("out"),
                     .inputs = {Tree("a")},
                     .shaping = {.gcc = 12}})
                  .status,
              FailsWith("--gcc is only for sampled profiles"));
  EXPECT_THAT(
      Merge({.output = Path("out"), .inputs = {a_}, .scaling = {.scale = 2}})
          .status,
      FailsWith("--scale is only for instrumented"));
}

TEST_F(DriverTest, KindsNeverMixWhateverTheNamesOrderOrPipes) {
  ASSERT_THAT(Run(absl::StrCat("cp 2001-01-01 a.gcov; cp '", Tree("a").path,
                               "/main.gcda' x.bin")),
              Succeeds());
  for (const char* mode : {"any", "all", "warn"}) {
    for (const char* inputs :
         {"a.gcov x.bin", "x.bin a.gcov", "a.gcov <(cat x.bin)",
          "<(cat a.gcov) x.bin", "<(cat a.gcov) <(cat x.bin)",
          "<(cat x.bin) <(cat a.gcov)"}) {
      EXPECT_THAT(Run(absl::StrCat("afdo_merge -o out --failure-mode=", mode,
                                   " ", inputs)),
                  IsRefusedWith("cannot be mixed"))
          << inputs;
    }
  }
}

TEST_F(DriverTest, PipesMayBeWrittenOneAfterAnother) {
  std::string large;
  for (int i = 0; i < 30'000; ++i)
    absl::StrAppend(&large, "f", i, ":1:0\n 1: 1\n");
  Write("large", large);
  EXPECT_THAT(Run("mkfifo p q r; for pipe in p q r; do cat large >$pipe; done "
                  "&\ntimeout 100 afdo_merge -o out p q r"),
              Succeeds());
}

TEST_F(DriverTest, TheManualsExampleWritesWhatTheCommandDoes) {
  const std::string example = Runfile("tools/bench/library_merge");
  for (const std::string& inputs :
       {a_.path + " " + b_.path, Tree("a").path + " " + Tree("b").path}) {
    EXPECT_THAT(
        Run(absl::StrCat("set -e; rm -rf 1 2; afdo_merge -o 1 ", inputs, "; ",
                         example, " 2 ", inputs, "; diff -r 1 2")),
        Succeeds());
  }
}

TEST_F(DriverTest, TheStepsOneByOneWriteWhatTheCommandDoes) {
  EXPECT_THAT(
      Run(absl::StrCat("set -e; afdo_merge -o 1 2001-*;",
                       Runfile("afdo/driver/steps"), " 2 2001-*; cmp 1 2")),
      Succeeds());
}

TEST_F(DriverTest, AProfileIsWrittenForAnotherCompilerOnlyOnceItIsConverted) {
  MergedProfile read =
      Unwrap(ReadProfile(Write("in", Gcov("f head=1\n 1: 5\n 2: g\n  1: 7"))));
  StringSink sink;
  EXPECT_THAT(WriteProfile(read.profile, {Format::kLlvmText}, sink),
              FailsWith("not been converted"));
  ASSERT_OK(Convert(read, Format::kLlvmText, 1));
  ASSERT_OK(WriteProfile(read.profile, {Format::kLlvmText}, sink));
  EXPECT_EQ(sink.contents(), "f:12:1\n 1: 5\n 2: g:7\n  1: 7\n");
}

}  // namespace

}  // namespace afdo
