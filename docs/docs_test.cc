// Runs the `console` blocks of each page, in order, in one directory. A line
// after "$ " is a command, which must succeed and print the lines after it.

#include <filesystem>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "afdo/io/input.h"
#include "afdo/testing/sandbox.h"
#include "afdo/testing/status_matchers.h"

namespace afdo {
namespace {

struct Step {
  std::string command;
  std::string output;
};

std::vector<Step> StepsOf(const std::string& page) {
  std::vector<Step> steps;
  bool in_block = false;
  for (const std::string text = Unwrap(ReadFile(page));
       const absl::string_view line : absl::StrSplit(text, '\n')) {
    if (absl::StartsWith(line, "```")) {
      in_block = line == "```console";
    } else if (in_block && absl::StartsWith(line, "$ ")) {
      steps.push_back({absl::StrReplaceAll(absl::StrCat(line.substr(2), "\n"),
                                           {{"./run afdo_", "afdo_"}})});
    } else if (in_block) {
      Step& step = steps.at(steps.size() - 1);
      absl::StrAppend(
          absl::EndsWith(step.command, "\\\n") ? &step.command : &step.output,
          line, "\n");
    }
  }
  return steps;
}

std::vector<std::string> PagesWithCommands() {
  std::vector<std::string> pages = {"README.md"};
  for (const auto& entry : std::filesystem::directory_iterator("docs")) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  std::erase_if(pages,
                [](const std::string& page) { return StepsOf(page).empty(); });
  return pages;
}

class DocsTest : public SandboxTest,
                 public ::testing::WithParamInterface<std::string> {};

TEST_P(DocsTest, CommandsDoWhatThePageSays) {
  ASSERT_THAT(Run(absl::StrCat("cp -RL '", Runfile("testdata"),
                               "' . && chmod -R u+w testdata")),
              Succeeds());
  for (const Step& step : StepsOf(GetParam())) {
    const RunResult result =
        Run("set -eo pipefail; exec 2>&1\n" + step.command);
    ASSERT_THAT(result, Succeeds()) << step.command;
    EXPECT_EQ(result.out, step.output) << step.command;
  }
}

INSTANTIATE_TEST_SUITE_P(, DocsTest, ::testing::ValuesIn(PagesWithCommands()));

}  // namespace
}  // namespace afdo
