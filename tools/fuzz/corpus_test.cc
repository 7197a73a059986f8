#include <filesystem>
#include <fstream>
#include <iterator>

#include "absl/strings/match.h"
#include "afdo/testing/status_matchers.h"
#include "tools/fuzz/fuzz_targets.h"

namespace afdo {
namespace {

TEST(Corpus, OnlyInputsNamedBadAreRefusedAndTheRestSurvive) {
  int inputs = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator("tools/fuzz/corpus")) {
    if (entry.is_directory()) continue;
    const std::filesystem::path& path = entry.path();
    SCOPED_TRACE(path);
    std::ifstream file(path, std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    EXPECT_EQ(Unwrap(Fuzz(path.parent_path().filename().string(), bytes)),
              !absl::StartsWith(path.filename().string(), "bad-"));
    ++inputs;
  }
  EXPECT_GT(inputs, 0);
}

}  // namespace
}  // namespace afdo
