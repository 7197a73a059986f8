// Runs the `console` blocks of each page, in order, in one directory. A line
// after "$ " is a command, which must succeed and print the lines after it.
// Also checks that the pages' relative links lead somewhere.

#include <filesystem>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "afdo/io/input.h"
#include "afdo/testing/sandbox.h"
#include "afdo/testing/status_matchers.h"
#include "re2/re2.h"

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

std::vector<std::string> Pages() {
  std::vector<std::string> pages = {"README.md", "CHANGELOG.md", "NOTICE.md"};
  for (const auto& entry : std::filesystem::directory_iterator("docs")) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  return pages;
}

std::vector<std::string> PagesWithCommands() {
  std::vector<std::string> pages = Pages();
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

// A page without its blocks of code.
std::string ProseOf(const std::string& page) {
  std::string text = Unwrap(ReadFile(page));
  RE2::GlobalReplace(&text, "(?ms)^```.*?^```", "");
  return text;
}

// What the one group of `pattern` holds at each match.
std::vector<std::string> FindAll(const std::string& text, const RE2& pattern) {
  std::vector<std::string> found;
  re2::StringPiece rest(text);
  for (std::string group; RE2::FindAndConsume(&rest, pattern, &group);)
    found.push_back(group);
  return found;
}

// As GitHub spells them.
std::set<std::string> AnchorsOf(const std::string& page) {
  std::set<std::string> anchors;
  for (std::string heading : FindAll(ProseOf(page), "(?m)^#+ (.*)")) {
    RE2::GlobalReplace(&heading, R"([^\w -])", "");
    anchors.insert(
        absl::StrReplaceAll(absl::AsciiStrToLower(heading), {{" ", "-"}}));
  }
  return anchors;
}

TEST(DocsLinksTest, RelativeLinksLeadToFilesAndHeadings) {
  for (const std::string& page : Pages()) {
    for (const std::string& link : FindAll(ProseOf(page), R"(\]\((.+?)\))")) {
      if (absl::StrContains(link, "://")) continue;
      const std::pair<std::string, std::string> parts =
          absl::StrSplit(link, '#');
      const auto& [file, anchor] = parts;
      std::filesystem::path target = page;
      if (!file.empty()) target.replace_filename(file);
      if (!std::filesystem::exists(target)) {
        ADD_FAILURE() << page << " links to " << link
                      << ", which is missing, or is not in this test's data";
      } else if (!anchor.empty()) {
        EXPECT_THAT(AnchorsOf(target), ::testing::Contains(anchor))
            << page << " links to " << link;
      }
    }
  }
}

}  // namespace
}  // namespace afdo
