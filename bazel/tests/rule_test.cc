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
};

TEST_F(RuleTest, ATreeWithFractionalWeightsEqualsOneFlatMerge) {
  EXPECT_THAT(CompareWithFlatMerge("weighted", ""), Succeeds());
}

TEST_F(RuleTest, ANormalizedLabelIsLikeADirectory) {
  EXPECT_THAT(CompareWithFlatMerge("blended", "--normalize"), Succeeds());
}

TEST_F(RuleTest, TheOverlapTestFailsOnDrift) {
  EXPECT_EQ(
      Run(absl::StrCat("cd '", Runfile("."), "' && bazel/tests/drifted.sh"))
          .status,
      1);
}

}  // namespace
}  // namespace afdo
