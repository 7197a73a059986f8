#include "afdo/formats/gcda/gcda_tree.h"

#include "absl/strings/str_cat.h"
#include "afdo/testing/sandbox.h"
#include "afdo/testing/status_matchers.h"

namespace afdo {
namespace {

TEST(GcdaTreeTest, LoadsEveryGccsFiles) {
  for (int gcc = kOldestGcdaGcc; gcc <= kNewestGcdaGcc; ++gcc) {
    const GcdaTree tree =
        Unwrap(LoadGcdaTree(absl::StrCat("testdata/gcda/gcc", gcc, "/abc")));
    ASSERT_EQ(tree.size(), 2);
    const GcdaFile& file = tree.at("lib/work.gcda");
    EXPECT_EQ(file.header.gcc(), gcc);
    EXPECT_EQ(file.summaries.at(0).runs, 3);
    EXPECT_EQ(file.FunctionCount(), 54);
  }
}

}  // namespace
}  // namespace afdo
