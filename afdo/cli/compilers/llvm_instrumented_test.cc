// Builds testdata/instr/src with Clang and rustc, merges three runs, and gives
// the result to the compiler and to llvm-cov.

#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "afdo/testing/sandbox.h"

namespace afdo {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

// The machine's C++ driver, or those that AFDO_TEST_CLANGS lists between
// colons. Each has its llvm-cov beside it.
std::vector<std::string> ClangsUnderTest() {
  const char* const listed = std::getenv("AFDO_TEST_CLANGS");
  return absl::StrSplit(listed != nullptr ? listed : "clang++", ':');
}

// `train NAME [OPTION]...` leaves the runs of ./demo in NAME/, and their sum in
// NAME.profdata.
constexpr absl::string_view kHelpers = R"sh(
set -eo pipefail
major=$("$CXX" -dumpversion | cut -d. -f1)
cov=${CXX/clang++/llvm-cov}
# conda-forge's configuration names a system root that may not be installed.
cxx() { "$CXX" $( ((major < 16)) || echo --no-default-config) "$@"; }
use() {
  cxx -Werror -Wprofile-instr-out-of-date -Wprofile-instr-missing \
    -Wprofile-instr-unprofiled -S -emit-llvm -o - "$@"
}
train() {
  LLVM_PROFILE_FILE=$1/a.profraw ./demo 10 0
  LLVM_PROFILE_FILE=$1/b.profraw ./demo 100 1
  LLVM_PROFILE_FILE=$1/c.profraw ./demo 1000 2
  afdo_merge merge -o $1.profdata $1/*.profraw "${@:2}"
}
# Each line of the source that ran, after its count.
lines() {
  "$cov" export -format=lcov -instr-profile=$1 demo $2 |
    awk -F '[:,]' 'NR == FNR { text[NR] = $0; next }
                   $1 == "DA" { print $3, text[$2] }' $2 -
}
)sh";

std::string EntryCount(int count) {
  return absl::StrCat("!\"function_entry_count\", i64 ", count, "}");
}

class LlvmInstrumentedTest : public SandboxTest,
                             public ::testing::WithParamInterface<std::string> {
 protected:
  LlvmInstrumentedTest() {
    EXPECT_THAT(
        Run(absl::StrCat("cp '", Runfile("testdata/instr/src"), "'/demo.* .")),
        Succeeds());
  }

  std::string Output(absl::string_view script) const {
    const RunResult result =
        Run(absl::StrCat("CXX='", GetParam(), "'", kHelpers, script));
    EXPECT_THAT(result, Succeeds()) << script;
    return result.out;
  }

  int MajorVersion() const { return std::stoi(Output("echo $major")); }
};

TEST_P(LlvmInstrumentedTest, TheOptimizerSeesTheSum) {
  EXPECT_THAT(Output(R"(
    cxx -O1 -fprofile-generate demo.cc -o demo
    train pgo
    afdo_show --check --llvm $major pgo.profdata
    use -O1 -fprofile-use=pgo.profdata -mllvm -disable-icp demo.cc)"),
              AllOf(HasSubstr(EntryCount(1110)), HasSubstr(EntryCount(310)),
                    HasSubstr("!\"branch_weights\", i32 368, i32 742}"),
                    // The calls to Square::Area and Line::Area, and the sizes.
                    ContainsRegex("\"VP\", i32 0, i64 1110, i64 -?[0-9]+, "
                                  "i64 742, i64 -?[0-9]+, i64 368"),
                    HasSubstr("\"VP\", i32 1, i64 1110, i64 257, i64 473,")));

  EXPECT_THAT(Output(R"(
    cxx -O1 -fprofile-use=pgo.profdata -fcs-profile-generate demo.cc -o demo
    train cs
    afdo_merge -o both.profdata pgo.profdata --weighted-input=3,cs
    use -O1 -fprofile-use=both.profdata demo.cc)"),
              AllOf(HasSubstr("!\"CSInstrProf\""), HasSubstr("!\"InstrProf\""),
                    HasSubstr(EntryCount(3330))));
}

TEST_P(LlvmInstrumentedTest, LlvmCovSeesTheSum) {
  EXPECT_THAT(Output(R"(
    cxx -fprofile-instr-generate -fcoverage-mapping demo.cc -o demo
    train cov --llvm $major
    lines cov.profdata demo.cc)"),
              AllOf(ContainsRegex("\n368 +sink = Measure\\(line"),
                    ContainsRegex("\n742 +sink = Measure\\(square"),
                    ContainsRegex("\n3 +return 0;")));
  // The second line is not counted, but found by subtraction.
  EXPECT_THAT(Output(R"(
    afdo_merge --llvm $major --sparse -o blend \
      --weighted-input=0.5,cov/b.profraw \
      --weighted-input=0.25,cov/c.profraw
    lines blend demo.cc)"),
              AllOf(ContainsRegex("\n402 +sink = Measure\\(line"),
                    ContainsRegex("\n798 +sink = Measure\\(square")));
  // main is large enough for its hash to depend on the release.
  EXPECT_THAT(Output(R"(
    afdo_merge --llvm $major -o named.profdata cov
    use -fprofile-instr-use=named.profdata demo.cc)"),
              HasSubstr(EntryCount(3)));
}

TEST_P(LlvmInstrumentedTest, TheFrontEndFindsEveryFunctionOfALargerProgram) {
  std::string program = "int main() {}\n";
  for (int i = 0; i < 8; ++i) {
    absl::StrAppend(&program, "int f", i, "(int n) {");
    for (int j = 0; j < 5 + i; ++j) program += "if (n > 3) n /= 2;";
    absl::StrAppend(&program, "return n; } int r", i, " = f", i, "(9);\n");
  }
  Write("large.cc", program);
  EXPECT_THAT(Output(R"(
    cxx -fprofile-instr-generate large.cc -o demo
    train large 2>&1
    use -fprofile-instr-use=large.profdata large.cc)"),
              AllOf(HasSubstr("!\"branch_weights\", i32 4, i32 1}"),
                    Not(HasSubstr("warning"))));
}

TEST_P(LlvmInstrumentedTest, McdcNeedsAllThreeRuns) {
  if (MajorVersion() < 18) GTEST_SKIP() << "MC/DC came with Clang 18";
  Output(R"(
    cxx -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc demo.cc -o demo
    train mcdc --llvm $major
    afdo_merge --llvm $major -o two.profdata mcdc/[ab].profraw)");
  const auto accept = [&](const char* profile) {
    return Output(absl::StrCat(
        "$cov show --show-mcdc --name-regex=Accept demo -instr-profile=",
        profile));
  };
  EXPECT_THAT(accept("mcdc.profdata"), HasSubstr("Decision: 100.00%"));
  EXPECT_THAT(accept("two.profdata"),
              AllOf(HasSubstr("Decision: "), Not(HasSubstr("100.00%"))));
}

TEST_P(LlvmInstrumentedTest, TheOptimizerSeesVtables) {
  if (MajorVersion() < 19) GTEST_SKIP() << "vtable sites came with Clang 19";
  EXPECT_THAT(
      Output(R"(
    cxx -O1 -fprofile-generate -mllvm -enable-vtable-value-profiling demo.cc -o demo
    train pgo
    use -O1 -fprofile-use=pgo.profdata -mllvm -enable-vtable-profile-use \
      -mllvm -disable-icp demo.cc)"),
      ContainsRegex("\"VP\", i32 2, i64 1110, i64 -?[1-9][0-9]+, i64 742"));
}

// llvm-cov must be as new as rustc's LLVM, so this takes the last Clang's.
TEST_P(LlvmInstrumentedTest, RustcAndLlvmCovSeeTheSum) {
  if (std::getenv("AFDO_TEST_RUSTC") == nullptr ||
      GetParam() != ClangsUnderTest().back())
    GTEST_SKIP() << "it runs once, with the rustc that AFDO_TEST_RUSTC names";
  EXPECT_THAT(Output(R"(
    "$AFDO_TEST_RUSTC" -O -Cprofile-generate demo.rs -o demo
    train pgo
    "$AFDO_TEST_RUSTC" -O -Cprofile-use="$PWD/pgo.profdata" --emit=llvm-ir \
      -Cllvm-args=-pgo-warn-missing-function demo.rs 2>&1
    cat demo.ll)"),
              AllOf(HasSubstr(EntryCount(1110)), Not(HasSubstr("warning: "))));
  if (std::stoi(Output(R"("$AFDO_TEST_RUSTC" -vV | sed -n 's/^LLVM.*: //p')")) >
      MajorVersion())
    GTEST_SKIP() << "llvm-cov is older than rustc's LLVM";
  EXPECT_THAT(Output(R"(
    "$AFDO_TEST_RUSTC" -Cinstrument-coverage demo.rs -o demo
    train cov
    lines cov.profdata demo.rs)"),
              ContainsRegex("\n1110 +black_box\\(accept"));
}

INSTANTIATE_TEST_SUITE_P(, LlvmInstrumentedTest,
                         ::testing::ValuesIn(ClangsUnderTest()));

}  // namespace
}  // namespace afdo
