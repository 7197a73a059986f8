#include "absl/strings/str_cat.h"
#include "afdo/testing/naive_gcov.h"
#include "afdo/testing/sandbox.h"

namespace afdo {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class GatesTest : public SandboxTest {
 protected:
  GatesTest() {
    Write("sampled", "a:1:1\n 1: 50\nb:1:1\n 1: 43\nc:1:1\n 1: 7\n");
    Write("instr", ":ir\na\n1\n1\n50\nb\n1\n1\n43\nc\n1\n1\n7\n");
    Write("bad", "");
  }

  // Neither to a file nor to a pipe.
  void ExpectNothingWritten(absl::string_view arguments,
                            absl::string_view reason) {
    for (const char* output : {"refused", "-"}) {
      const RunResult result = Run(absl::StrCat(
          "afdo_merge -q --manifest record -o ", output, " ", arguments));
      EXPECT_THAT(result, IsRefusedWith(std::string(reason))) << arguments;
      EXPECT_EQ(result.out, "");
    }
    EXPECT_FALSE(Exists("refused") || Exists("record"));
  }
  std::string Messages(absl::string_view arguments) {
    const RunResult result = Run(absl::StrCat("afdo_merge -o out ", arguments));
    EXPECT_THAT(result, Succeeds());
    return result.err;
  }
};

TEST_F(GatesTest, LimitsTheInputsThatAreSkipped) {
  ASSERT_THAT(Run(absl::StrCat(
                  "cp ", Runfile("testdata/gcda/gcc12/a/main.gcda"), " gcda")),
              Succeeds());
  for (const char* good : {"sampled", "instr", "gcda"}) {
    const std::string inputs =
        absl::StrCat(" bad ", good, " --weighted-input=0,", good);
    ExpectNothingWritten(
        "--max-skipped 49" + inputs,
        "1 of 2 inputs (50%) had to be skipped, which is above --max-skipped");
    EXPECT_THAT(Messages("--max-skipped 50%" + inputs),
                HasSubstr("Passed: 1 of 2 inputs"));
  }
  ExpectNothingWritten("--max-skipped 90 --failure-mode any bad sampled",
                       "bad");
}

TEST_F(GatesTest, LimitsWhatAllStepsRemoveTogether) {
  for (const std::string input : {"sampled", "instr"}) {
    ExpectNothingWritten(
        "--max-loss 49 --function '[ab]' --no-function b " + input,
        "removed 50% of the samples, most of all by --no-function");
    EXPECT_THAT(Messages("--max-loss 7 --no-function c " + input),
                HasSubstr("within --max-loss 7\n"));
    EXPECT_THAT(Messages("--max-loss 0 " + input), HasSubstr("removed 0%"));
  }
}

TEST_F(GatesTest, ASizeLimitTakesUnitsAndTellsOfCompression) {
  std::string text;
  for (int i = 1; i <= 200; ++i)
    absl::StrAppend(&text, std::string(50, 'f'), i, ":1:1\n 1: ", i, "\n");
  Write("many", text);
  const std::string limit = "--extbinary many --output-size-limit ";
  for (const auto& [typed, bytes] : {std::pair("4K", "4096"),
                                     {"' 4 kib '", "4096"},
                                     {"4kB", "4000"},
                                     {"0.00390625M", "4096"}}) {
    EXPECT_THAT(Messages(limit + bytes),
                HasSubstr("With --compress-all-sections, 200 functions"));
    const std::string expected = Read("out");
    Messages(limit + typed);
    EXPECT_EQ(Read("out"), expected) << typed;
  }
  for (const char* fits : {"1M", "1K --compress-all-sections"})
    EXPECT_THAT(Messages(limit + fits), Not(HasSubstr("With")));
  for (const char* size : {"K", "4X", "1,5M", "1.5", "-1K", "1e30G", "nanK"})
    ExpectNothingWritten(limit + size, "is not a size");
}

TEST_F(GatesTest, RenamesRecordsAndTheirCallTargets) {
  const auto program = [](const char* prefix, int runs) {
    return absl::StrCat(":ir\n", prefix, "f\n1\n2\n", runs, "\n0\n1\n0\n1\n1\n",
                        "a.c;", prefix, "g:", runs, "\na.c;", prefix,
                        "g\n2\n1\n", runs, "\n");
  };
  Write("old", program("x_", 3));
  Write("new", program("", 4));
  Write("both", program("", 7));
  Write("names", "x_f f\nx_g g\n");
  Messages("both");
  const std::string expected = Read("out");
  for (const char* option : {"--rename ^x_=", "--rename-file names"}) {
    Messages(absl::StrCat(option, " old new"));
    EXPECT_EQ(Read("out"), expected) << option;
  }
  EXPECT_THAT(Messages("--rename ^x_= new"), HasSubstr("changes no name"));
  Write("longer", ":ir\nf\n1\n3\n1\n1\n1\n");
  ExpectNothingWritten("--rename ^x_= old longer", "cannot be added");
  ExpectNothingWritten("--rename 'x_f=' old", "nothing of the name x_f");
  // Every part of a record outlives a renaming.
  for (const char* file :
       {"clang19/pgo/abc.profdata", "clang19/mcdc/abc.profdata"}) {
    const std::string path = Runfile(absl::StrCat("testdata/instr/", file));
    Messages(path);
    const std::string plain = Read("out");
    Messages("--rename ^=x_ " + path);
    EXPECT_NE(Read("out"), plain);
    Messages("--rename ^x_= out");
    EXPECT_EQ(Read("out"), plain) << file;
  }
}

TEST_F(GatesTest, RenamesByRules) {
  Write("p", Gcov("old_f\n 1: 1 old_g:1\n 2: old_g\n  1: 2\nf_new\n 1: 4\n"));
  Messages(R"(--verbatim --rename '^old_(.*)=\1_x' --rename ' _x$ = _new ' p)");
  EXPECT_EQ(Run("afdo_show --function . out").out,
            "function samples=7 f_new\n  1: 5\n    1 -> g_new\n"
            "  2: inlined samples=2 g_new\n    1: 2\n");
  EXPECT_THAT(Messages("--rename absent=x p"), HasSubstr("changes no name"));
  ExpectNothingWritten("--rename old p", "is not RE=REPLACEMENT");
  ExpectNothingWritten("--rename '(=x' p", "bad regular expression");
  ExpectNothingWritten(R"(--rename 'old=\1' p)", "bad replacement");
  ExpectNothingWritten("--rename '(old)=$1' p", "not $1");
  ExpectNothingWritten("--rename 'old.*=' p", "nothing of the name old_f");
}

}  // namespace
}  // namespace afdo
