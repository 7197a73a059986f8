#include "absl/strings/str_cat.h"
#include "afdo/testing/sandbox.h"

namespace afdo {
namespace {

class RuleTest : public SandboxTest {
 protected:
  RunResult CompareWithFlatMerge(absl::string_view target,
                                 absl::string_view flags) const {
    return Run(absl::StrCat("set -e; built='", Runfile("bazel/tests"), R"('
      mkdir field bench; cp "$built"/host[0-4].afdo field; cp "$built"/host[5-7].afdo bench
      afdo_merge -o flat --gcc 16 --top-functions 3 --weighted-input=0.3,field bench )",
                            flags, "\ncmp flat \"$built\"/", target, ".afdo"));
  }

  // `commands` must write `flat`, and `blend` with --normalize.
  RunResult CompareBoth(absl::string_view target,
                        absl::string_view commands) const {
    const std::string built = Runfile(absl::StrCat("bazel/tests/", target));
    return Run(absl::StrCat("set -e; data='", Runfile("testdata"), "'\n",
                            commands, "\ncmp flat '", built,
                            ".afdo'; cmp blend '", built, "_blend.afdo'"));
  }
};

TEST_F(RuleTest, ATreeWithFractionalWeightsEqualsOneFlatMerge) {
  EXPECT_THAT(CompareWithFlatMerge("weighted", ""), Succeeds());
}

TEST_F(RuleTest, ANormalizedLabelIsLikeADirectory) {
  EXPECT_THAT(CompareWithFlatMerge("blended", "--normalize"), Succeeds());
}

TEST_F(RuleTest, InstrumentationProfilesEqualOneFlatMerge) {
  EXPECT_THAT(CompareBoth("instrumented", R"(
      mkdir runs; cp "$data"/instr/clang19/pgo/*.profraw runs
      set -- --weighted-input=0.3,runs "$data"/instr/clang19/pgo/abc.profdata
      afdo_merge -o flat "$@"; afdo_merge -o blend --normalize "$@")"),
              Succeeds());
}

TEST_F(RuleTest, RecordingsEqualOneFlatMerge) {
  EXPECT_THAT(CompareBoth("recorded", R"(
      mkdir runs; for i in 0 1 2; do cp "$data"/recorded/collatz.data runs/$i; done
      set -- --weighted-input=0.3,runs --program "$data"/recorded/collatz{,.data}
      afdo_merge -o flat "$@"; afdo_merge -o blend --normalize "$@")"),
              Succeeds());
}

TEST_F(RuleTest, TheOverlapTestFailsOnDrift) {
  EXPECT_EQ(
      Run(absl::StrCat("cd '", Runfile("."), "' && bazel/tests/drifted.sh"))
          .status,
      1);
}

}  // namespace
}  // namespace afdo
