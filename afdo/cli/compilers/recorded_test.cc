// Records a program with the real perf, merges, and finds the counts in what
// the compiler makes of them.

#include <algorithm>
#include <iostream>

#include "absl/strings/str_cat.h"
#include "afdo/testing/naive_profile.h"
#include "afdo/testing/sandbox.h"

namespace afdo {
namespace {

using ::testing::HasSubstr;

class RecordedTest : public SandboxTest {
 protected:
  // Leaves the profile in `out`. `for_stored` chooses its format if the stored
  // recording, of GCC 16's build, must stand in.
  void RecordAndMerge(absl::string_view compiler, absl::string_view for_stored,
                      absl::string_view how = "-o collatz.data") {
    ASSERT_THAT(Run(absl::StrCat("cp -L '", Runfile("testdata/recorded"),
                                 "'/* . && chmod u+w *")),
                Succeeds());
    if (const RunResult trial =
            Run("perf record -N -e cpu-clock:u -o trial true");
        trial.status != 0) {
      std::cout << "perf cannot record here, so a stored recording is used: "
                << trial.err;
      ASSERT_THAT(
          Run(absl::StrCat("afdo_merge --program collatz -o out collatz.data ",
                           for_stored)),
          Succeeds());
      return;
    }
    ASSERT_THAT(
        Run(absl::StrCat(
            "rm collatz.data; ", compiler,
            " -O2 -g -o collatz collatz.c && perf record -N -e cpu-clock:u ",
            how,
            " sh -c './collatz 1000000 >&2; true' && afdo_merge -o out "
            "collatz.data")),
        Succeeds());
  }

  // The loop of `steps` runs about 130 times for each call.
  void ReadCounts() {
    NaiveBody steps = WithoutFiles(Load(Path("out"))).functions[{"steps", ""}];
    head_ = steps.head_count;
    for (const auto& [location, position] : steps.positions) {
      if (LineOf(location) == 3) loop_ = std::max(loop_, position.count);
      if (LineOf(location) == 4) overflow_ = position.count;
    }
    EXPECT_GT(head_, 0);
    EXPECT_GT(loop_, 5 * head_);
    EXPECT_LT(overflow_, loop_ / 100);
  }

  Count head_ = 0;
  Count loop_ = 0;
  Count overflow_ = 0;
};

class RecordedGccTest : public RecordedTest,
                        public ::testing::WithParamInterface<Gcc> {};

TEST_P(RecordedGccTest, TheCountsReachTheCompiler) {
  const Gcc& gcc = GetParam();
  RecordAndMerge(gcc.c, absl::StrCat("--gcc ", gcc.major_version));
  ReadCounts();
  ASSERT_THAT(Run(gcc.c + " -O2 -g -Werror -fauto-profile=out "
                          "-fdump-ipa-afdo=dump -c collatz.c"),
              Succeeds());
  EXPECT_THAT(Read("dump"), HasSubstr(gcc.major_version >= 16
                                          ? absl::StrCat(" with count ", loop_)
                                          : absl::StrCat("[count: ", loop_)));
}

INSTANTIATE_TEST_SUITE_P(, RecordedGccTest,
                         ::testing::ValuesIn(GccsUnderTest()));

TEST_F(RecordedTest, TheCountsReachClang) {
  RecordAndMerge("clang -fdebug-info-for-profiling", "--format=extbinary");
  ReadCounts();
  const RunResult compiled =
      Run("clang -O2 -g -fdebug-info-for-profiling -fprofile-sample-use=out "
          "-Rpass-analysis=sample-profile -S -emit-llvm -o - collatz.c");
  EXPECT_THAT(compiled.err,
              HasSubstr(absl::StrCat("Applied ", loop_,
                                     " samples from profile (offset: 3")));
  EXPECT_THAT(compiled.out, HasSubstr(absl::StrCat(
                                "function_entry_count\", i64 ", head_ + 1)));
}

TEST_F(RecordedTest, EachWayToRecordWorks) {
  for (const char* how :
       {"-z -o collatz.data", "-g --user-callchains -o - >collatz.data",
        "-e page-faults:u --buildid-mmap -o collatz.data"}) {
    SCOPED_TRACE(how);
    loop_ = 0;
    RecordAndMerge("gcc", "", how);
    ReadCounts();
  }
}

}  // namespace
}  // namespace afdo
