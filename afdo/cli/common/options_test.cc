#include "afdo/cli/common/options.h"

#include "afdo/testing/sandbox.h"
#include "afdo/testing/status_matchers.h"

namespace afdo {
namespace {

using ::testing::ElementsAre;

struct Parsed {
  std::string output;
  int jobs = 0;
  bool quiet = false;
  std::vector<std::string> operands;
};

absl::StatusOr<Parsed> Parse(const std::vector<std::string>& arguments) {
  Parsed parsed;
  const Command command = {
      .groups = {{"",
                  {{{"output_file", "o"}, "FILE", "", SetText(parsed.output)},
                   {{"jobs", "j"}, "N", "", SetInteger(parsed.jobs, 1, 99)},
                   {{"quiet"}, "", "", SetSwitch(parsed.quiet)}}}},
      .add_operand = AppendText(parsed.operands)};
  absl::Status status = ParseOptions(command, arguments).status();
  if (!status.ok()) return status;
  return parsed;
}

TEST(ParseOptions, TakesEveryPeersSpelling) {
  for (const std::vector<std::string>& arguments :
       std::vector<std::vector<std::string>>{{"-o", "x=y"},
                                             {"-o=x=y"},
                                             {"--output_file", "x=y"},
                                             {"-output-file=x=y"},
                                             {"in", "--o", "x=y"}}) {
    EXPECT_EQ(Unwrap(Parse(arguments)).output, "x=y");
  }
  EXPECT_EQ(Unwrap(Parse({"-j16"})).jobs, 16);
  EXPECT_EQ(Unwrap(Parse({"--jobs=0x10"})).jobs, 16);
  EXPECT_FALSE(Unwrap(Parse({"--quiet=false"})).quiet);
  EXPECT_THAT(Unwrap(Parse({"a", "--quiet", "-", "--", "-j"})).operands,
              ElementsAre("a", "-", "-j"));
}

TEST(ParseOptions, RefusesMistakes) {
  EXPECT_THAT(Parse({"--qiuet"}),
              FailsWith("unknown option --qiuet; did you mean --quiet?"));
  EXPECT_THAT(Parse({"-output"}), FailsWith("unknown option -output"));
  EXPECT_THAT(Parse({"-o"}), FailsWith("-o needs a value"));
  EXPECT_THAT(Parse({"-o", "a", "-o", "b"}), FailsWith("given twice"));
  EXPECT_THAT(Parse({"-j", "2x"}),
              FailsWith("-j: '2x' is not a whole number from 1 to 99"));
}

TEST(ParseOptions, AdvisesOnUnknownOptions) {
  EXPECT_THAT(Parse({"--out"}), FailsWith("did you mean --output_file?"));
  EXPECT_THAT(Parse({"--quiet-mode"}), FailsWith("did you mean --quiet?"));
  EXPECT_THAT(Parse({"-oa.gcov"}), FailsWith("meant -o, put a space after"));
  EXPECT_THAT(Parse({"-x"}), FailsWith("-x; see --help"));
  EXPECT_THAT(Parse({"--=x"}), FailsWith("--; see --help"));
}

TEST(ParseOptions, TakesNoOptionForAForgottenFile) {
  EXPECT_THAT(Parse({"-o", "--quiet", "a"}), FailsWith("-o needs a value"));
  EXPECT_THAT(Parse({"-o", "-j2", "a"}), FailsWith("-o needs a value"));
  EXPECT_EQ(Unwrap(Parse({"-o=--quiet"})).output, "--quiet");
  for (const char* name : {"-", "-other", "xo"})
    EXPECT_EQ(Unwrap(Parse({"-o", name})).output, name);
}

using ResponseFileTest = SandboxTest;

TEST_F(ResponseFileTest, SplitsWordsAsGccDoes) {
  const std::string inner = Write("inner", "c\\ d \\\n''");
  const std::string outer = Write(
      "outer", "\xef\xbb\xbf-o 'a b'\r\n# note\r\n\"it's\" @" + inner + "\r\n");
  EXPECT_THAT(Unwrap(ExpandResponseFiles({"@" + outer, "--", "@x"})),
              ElementsAre("-o", "a b", "it's", "c d", "", "--", "@x"));
}

TEST_F(ResponseFileTest, RefusesLoopsAndOpenQuotes) {
  EXPECT_THAT(ExpandResponseFiles({"@" + Write("loop", "@" + Path("loop"))}),
              FailsWith("nest more than 16"));
  EXPECT_THAT(ExpandResponseFiles({"@" + Write("open", "\n'a")}),
              FailsWith("open:2: a quote is not closed"));
}

}  // namespace
}  // namespace afdo
