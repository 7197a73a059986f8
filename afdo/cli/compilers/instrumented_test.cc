// Builds a program with -fprofile-generate, runs it into separate trees, and
// gives their merge to gcov, to the compiler and back to libgcov.

#include "absl/strings/str_cat.h"
#include "afdo/testing/sandbox.h"

namespace afdo {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

// Calls `often` and `seldom` as many times as its arguments say.
constexpr absl::string_view kProgram = R"(#include <stdlib.h>
volatile int sink;
void often(void) { sink += 1; }
void seldom(void) { sink += 2; }
void (*volatile target)(void);
__attribute__((noinline)) void call(void) { target(); }
int main(int argc, char **argv) {
  int first = atoi(argv[1]), all = first + atoi(argv[2]);
  for (int i = 0; i < all; i++) {
    target = i < first ? often : seldom;
    call();
  }
  return argc != 3;
}
)";

// What a target without files does at exit.
constexpr absl::string_view kStreamer = R"(#include <stdio.h>
#include <stdlib.h>
#include <gcov.h>
extern const struct gcov_info *const __start_infos[], *const __stop_infos[];
static void put(const void *bytes, unsigned size, void *unused) {
  fwrite(bytes, 1, size, stdout);
}
static void name(const char *path, void *unused) {
  __gcov_filename_to_gcfn(path, put, 0);
}
static void *allocate(unsigned size, void *unused) { return malloc(size); }
__attribute__((destructor)) static void send(void) {
  for (const struct gcov_info *const *i = __start_infos; i != __stop_infos; i++)
    __gcov_info_to_gcda(*i, name, put, allocate, 0);
}
)";

// `use TREE` puts the tree's file where gcov and the compiler look.
constexpr absl::string_view kHelpers = R"sh(
set -eo pipefail
use() { cp $(find $1 -name program.gcda) .; }
lines() { use $1; "${CC%cc}cov" -t program.c; }
optimize() {
  use $1; shift
  "$CC" -O2 -fprofile-use -Werror=coverage-mismatch -Werror=missing-profile \
    "$@" -S program.c
  sed -n '/^call:/,/\.size/p' program.s
}
)sh";

class InstrumentedTest : public SandboxTest,
                         public ::testing::WithParamInterface<size_t> {
 protected:
  InstrumentedTest() : gcc_(GccsUnderTest()[GetParam()]) {
    Write("program.c", kProgram);
  }

  RunResult RunWithGcc(absl::string_view script) const {
    return Run(absl::StrCat("CC='", gcc_.c, "'", kHelpers, script));
  }

  const Gcc gcc_;
};

TEST_P(InstrumentedTest, GcovAndTheCompilerSeeTheSum) {
  ASSERT_THAT(RunWithGcc(R"(
    "$CC" -O2 -fprofile-generate -ftest-coverage -c program.c
    "$CC" -fprofile-generate program.o -o program
    GCOV_PREFIX=1 ./program 0 101
    GCOV_PREFIX=2 ./program 30001 0
    GCOV_PREFIX=3 ./program 50000 7
    afdo_merge -o merged 1 2 3)"),
              Succeeds());
  const std::string lines = RunWithGcc("lines merged").out;
  EXPECT_THAT(lines, HasSubstr("Runs:3\n"));
  EXPECT_THAT(lines, ContainsRegex(" 80001: +3:void often"));
  EXPECT_THAT(lines, ContainsRegex(" 108: +4:void seldom"));
  EXPECT_THAT(lines, ContainsRegex(" 80109: +11: +call"));

  // A promoted call compares the pointer with its guess. The first run alone
  // would guess wrong.
  const auto promotes = [](absl::string_view function) {
    return ::testing::Field(
        &RunResult::out,
        ContainsRegex(absl::StrCat("(lea|cmp)q\t\\$?", function)));
  };
  EXPECT_THAT(RunWithGcc("optimize merged"),
              ::testing::AllOf(Succeeds(), promotes("often")));
  EXPECT_THAT(RunWithGcc("optimize 1"), Not(promotes("often")));
  EXPECT_THAT(RunWithGcc("afdo_merge -o blend --normalize -w 1,7,3 1 2 3;"
                         "optimize blend"),
              ::testing::AllOf(Succeeds(), promotes("often")));

  const RunResult more =
      RunWithGcc("GCOV_PREFIX=merged ./program 9 0; lines merged");
  EXPECT_THAT(more.out, ContainsRegex(" 80010: +3:void often")) << more;
}

TEST_P(InstrumentedTest, GcovSeesTheSumOfAStream) {
  if (gcc_.major_version < 13) GTEST_SKIP() << "streams came with GCC 13";
  Write("streamer.c", kStreamer);
  const RunResult result = RunWithGcc(R"(
    "$CC" -O2 -fprofile-generate -ftest-coverage -fprofile-info-section=infos -c program.c
    "$CC" program.o streamer.c -lgcov -o program
    { ./program 5 1; ./program 70 2; } | afdo_merge -o merged -
    lines merged)");
  EXPECT_THAT(result.out, HasSubstr("Runs:2\n")) << result;
  EXPECT_THAT(result.out, ContainsRegex(" 75: +3:void often"));
}

INSTANTIATE_TEST_SUITE_P(, InstrumentedTest,
                         ::testing::Range<size_t>(0, GccsUnderTest().size()));

}  // namespace
}  // namespace afdo
