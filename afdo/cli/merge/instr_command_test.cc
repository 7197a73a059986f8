#include "absl/strings/str_cat.h"
#include "afdo/testing/naive_instr.h"
#include "afdo/testing/sandbox.h"

namespace afdo {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class InstrCommandTest : public SandboxTest {
 protected:
  InstrCommandTest() {
    EXPECT_THAT(Run(absl::StrCat("ln -s '", Runfile("testdata/instr"),
                                 "'/* . && cp clang19/pgo/?.profraw .")),
                Succeeds());
  }

  NaiveInstr Records(absl::string_view arguments) const {
    const RunResult result =
        Run(absl::StrCat("afdo_merge --text -o - ", arguments));
    EXPECT_THAT(result, Succeeds()) << arguments;
    return ParseInstrText(result.out);
  }

  // The first counter of each record of that name.
  std::vector<uint64_t> Counts(
      absl::string_view arguments,
      const std::string& name = "_Z5ApplyPFiiEi") const {
    std::vector<uint64_t> counts;
    for (const auto& [key, record] : Records(arguments)) {
      if (key.first == name) counts.push_back(record.counters[0]);
    }
    return counts;
  }

  std::vector<std::string> Names(absl::string_view arguments) const {
    std::vector<std::string> names;
    for (const auto& [key, record] : Records(arguments))
      names.push_back(key.first);
    return names;
  }
};

TEST_F(InstrCommandTest, TakesTheCommandLinesOfLlvmProfdata) {
  Write("list", "a.profraw\n1,b.profraw\nc.profraw\n");
  EXPECT_THAT(Run(R"sh(set -e; ln -s "$(command -v afdo_merge)" llvm-profdata
    afdo_merge -o all ?.profraw; afdo_merge --sparse -o sparse all
    ./llvm-profdata merge -sparse -f list -o out.profdata; cmp sparse out.profdata
    for run in a b c; do cp $run.profraw $run.profclangr; done; : >d.profclangr
    ./llvm-profdata merge -output=code.profclangd *.profclangr; cmp all code.profclangd
    ./llvm-profdata merge --instr --binary -sparse=false -j 2 --failure-mode=all \
      --keep-vtable-symbols --input-files=list -o out; cmp all out
    ./llvm-profdata merge -text all | ./llvm-profdata merge --llvm 19 -o again -
    cmp <(afdo_merge merge -text all) <(afdo_merge merge -text again))sh"),
              Succeeds());
}

TEST_F(InstrCommandTest, ChoosesAVersionThatUsesEveryRecord) {
  const auto large_functions = [](int count) {
    std::string text = "main\n24\n1\n1\n";
    for (int i = 1; i <= count; ++i)
      absl::StrAppend(&text, "f", i, "\n0xfff00000000000", i, "\n1\n1\n");
    return text;
  };
  Write("four", large_functions(4));
  Write("five", large_functions(5));
  Write("six", large_functions(6));
  const struct {
    const char* arguments;
    int version;
    const char* message = nullptr;
  } cases[] = {
      {"clang13/pgo/a.profraw", 7},
      {"clang17/cov/a.profraw", 7, "no binary ids, so those were left out"},
      {"clang17/cov/a.profraw --llvm 17", 10},
      {"clang16/pgo/abc.profdata", 9},
      {"clang18/mcdc/a.profraw", 11},
      {"clang18/mcdc/a.profraw --llvm 22", 11},
      {"clang18/pgo/a.profraw a.profraw", 11},
      {"clang19/mcdc/a.profraw clang13/cov/a.profraw", 12},
      {"clang19/mcdc/a.profraw --llvm 18", 11, "MC/DC bitmaps were left out"},
      {"clang19/mcdc/abc.proftext --llvm 19", 12},
      {"clang18/mcdc/abc.proftext --llvm 18", 11},
      {"clang21/cov/a.profraw", 12},
      {"clang21/cov/a.profraw --llvm 22", 12},
      {"clang22/pgo/a.profraw", 12},
      {"clang22/cov/a.profraw --llvm 22", 13},
      {"clang22/cov/a.profraw --llvm 21", 12},
      {"clang22/cov/abc.profdata clang22/cov/a.profraw", 13},
      {"clang2[12]/cov/a.profraw --llvm 22", 13},
      {"clang23/cov/a.profraw", 13},
      {"clang23/cov/a.profraw --llvm 19", 12, "are from Clang 22 or later"},
      {"clang22/vtable/a.profraw clang13/pgo/a.profraw", 12},
      {"clang22/vtable/a.profraw --llvm 14", 7, "vtable sites were left out"},
      {"clang22/temporal/a.profraw", 12, "temporal traces were dropped"},
      {"rustc1.95/cov/abc.profdata", 12},
      {"five", 13}};
  for (const auto& [arguments, version, message] : cases) {
    SCOPED_TRACE(arguments);
    const RunResult result = Run(absl::StrCat("afdo_merge -o - ", arguments));
    ASSERT_THAT(result, Succeeds());
    EXPECT_EQ(result.out[8], version);
    if (message != nullptr) {
      EXPECT_THAT(result.err, HasSubstr(message));
    } else {
      EXPECT_THAT(result.err,
                  Not(::testing::ContainsRegex("warning|left out")));
    }
  }
  for (const auto& [arguments, doubt] :
       {std::pair("clang18/mcdc/abc.proftext", "bitmaps are from Clang 18 or"),
        {"clang22/cov/a.profraw", "do not tell whether Clang 22"},
        {"clang2[12]/cov/a.profraw", "and from another compiler"},
        {"six clang21/cov/a.profraw", "and from another compiler"},
        {"four", "add --llvm N"}}) {
    EXPECT_THAT(Run(absl::StrCat("afdo_merge -o out ", arguments)),
                IsRefusedWith(doubt));
  }
}

TEST_F(InstrCommandTest, AToolsTextThatEndsWithinALineIsPointedOut) {
  Write("typed", "f\n1\n1\n111");
  Write("cut", "f\n# Func Hash:\n1\n1\n111");
  Write("whole", "f\n# Func Hash:\n1\n1\n111\n");
  EXPECT_EQ(Run("afdo_merge -q -o out typed whole").err, "");
  EXPECT_THAT(Run("afdo_merge -o out cut").err,
              HasSubstr("warning: cut has no line end after its last number"));
  EXPECT_THAT(Counts("out", "f"), ElementsAre(111));
}

TEST_F(InstrCommandTest, AnEmptyFileIsSkippedAndACutOneAddsNothing) {
  Write("empty.profraw", "");
  const RunResult empty = Run("afdo_merge -o out empty.profraw a.profraw <(:)");
  EXPECT_THAT(empty, Succeeds());
  EXPECT_THAT(empty.err,
              HasSubstr("warning: skipped empty.profraw: the file is empty"));
  // Its records, counters, names and id are whole.
  const std::string other = Read("rustc1.95/pgo/c.profraw");
  Write("cut", other.substr(0, other.size() - 8));
  const std::string before = Read("out");
  EXPECT_THAT(Run("afdo_merge -o out b.profraw cut"),
              IsRefusedWith("truncated: the file ends in the values"));
  EXPECT_EQ(Read("out"), before);
  EXPECT_THAT(
      Run("afdo_merge --failure-mode=all -o new cut <(cat a.profraw)").err,
      HasSubstr("warning: skipped cut: byte"));
  EXPECT_EQ(Read("new"), before);
  EXPECT_THAT(Run("afdo_merge --instr -o out empty.profraw"),
              IsRefusedWith("use --allow-empty"));
  EXPECT_THAT(Run("afdo_merge --instr --allow-empty -o none empty.profraw && "
                  "llvm-profdata show none")
                  .out,
              HasSubstr("Total functions: 0"));
}

TEST_F(InstrCommandTest, TakesDirectoriesCompressionAndAges) {
  ASSERT_THAT(Run(R"(set -e; mkdir -p runs/{2024-01-01,2024-01-08}
    gzip -c a.profraw >runs/2024-01-01/a.profraw.gz; seq 5 >runs/numbers
    zstd -qc b.profraw >runs/2024-01-08/b; : >runs/2024-01-08/killed.profraw
    printf 'times\n1\n1\n7\n' >runs/times.csv)"),
              Succeeds());
  EXPECT_THAT(Counts("runs"), ElementsAre(110));
  EXPECT_THAT(Counts("runs --half-life 7"), ElementsAre(10 + 2 * 100));
  EXPECT_THAT(Counts("runs --max-age 3"), ElementsAre(100));
  EXPECT_THAT(Run("afdo_merge -o out.xz --manifest m --sparse runs"),
              Succeeds());
  EXPECT_THAT(Counts("out.xz"), ElementsAre(110));
  EXPECT_THAT(Read("m"),
              AllOf(HasSubstr(R"("format": "LLVM raw version 10")"),
                    HasSubstr(R"("samples": 91)"),
                    HasSubstr(Run("sha256sum <runs/*8/b").out.substr(0, 64)),
                    HasSubstr("killed.profraw: the file is empty"),
                    HasSubstr(R"("name": "sparse")"),
                    HasSubstr(R"("format": "LLVM indexed version 12")")));
}

TEST_F(InstrCommandTest, FractionsKeepCountersInBalance) {
  // Rounded halves would be 1, 1 and 1, which leaves -1 for a third branch.
  Write("x", "f\n1\n3\n2\n1\n1\n");
  Write("y", "f\n1\n3\n8\n0\n0\n");
  const auto counters = [&](absl::string_view arguments) {
    return Records(arguments).at({"f", 1}).counters;
  };
  EXPECT_THAT(counters("--weighted-input=0.5,x"), ElementsAre(2, 1, 1));
  EXPECT_THAT(counters("--weighted-input=0.75,x --weighted-input=0.25,y"),
              ElementsAre(14, 3, 3));
  EXPECT_THAT(counters("--normalize --weighted-input=3,x --weighted-input=4,y"),
              ElementsAre(22, 3, 3));
  EXPECT_THAT(Run("afdo_merge -o x --weighted-input=0.5,x y"),
              IsRefusedWith("front-end counters cannot be rounded"));
}

TEST_F(InstrCommandTest, ARunningTotalKeepsItsScaleAndVersion) {
  ASSERT_THAT(Run(R"(set -e; afdo_merge -o total a.profraw
    afdo_merge -o total total b.profraw; afdo_merge -o total c.profraw total
    afdo_merge -o once ?.profraw; cmp once total
    afdo_merge -o total --weighted-input=0.5,total a.profraw
    afdo_merge --llvm 17 -o old clang17/pgo/a.profraw
    afdo_merge -o old old clang17/pgo/b.profraw)"),
              Succeeds());
  EXPECT_THAT(Counts("total"), ElementsAre(555 + 10));
  EXPECT_EQ(Records("total")
                .at({"_Z5ApplyPFiiEi", 170957022131388415})
                .sites[0][0]
                .at("_Z5Twicei"),
            155 + 10);
  EXPECT_EQ(Read("old")[8], 10);
}

TEST_F(InstrCommandTest, FiltersChooseWholeNames) {
  Write("in",
        "main\n1\n1\n1\n"
        "main.cc;_ZL1fv\n1\n1\n2\n"
        "cold\n1\n1\n0\n"
        "twice\n1\n1\n0\ntwice\n2\n1\n3\n");
  EXPECT_THAT(Names("in --sparse"),
              ElementsAre("main", "main.cc;_ZL1fv", "twice", "twice"));
  EXPECT_THAT(Names("in '--function=^main$'"), ElementsAre("main"));
  EXPECT_THAT(Names("in '--function=^f\\(\\)'"), ElementsAre("main.cc;_ZL1fv"));
  EXPECT_THAT(Names("in --function=main --no-function='cc;'"),
              ElementsAre("main"));
  Write("other", "cold\n1\n2\n0\n0\n");
  EXPECT_THAT(Run("afdo_merge -o out in other"),
              IsRefusedWith("--no-function"));
  EXPECT_THAT(Names("in other --no-function='cold|main'"),
              ElementsAre("twice", "twice"));
}

TEST_F(InstrCommandTest, RefusesWhatHasNoMeaning) {
  Write("sampled", "f:1:0\n 1: 1\n");
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"a.profraw sampled", "cannot be mixed with LLVM instrumentation"},
      {"--sample a.profraw", "this is an LLVM instrumentation profile"},
      {"a.profraw --format=gcov", "cannot be converted for GCC"},
      {"a.profraw --flatten", "--flatten is only for sampled profiles"},
      {"a.profraw --text --llvm 19", "has no meaning for text"},
      {"a.profraw --function=nothing", "the output would have no functions"},
      {"clang22/loop-entries/a.profraw --llvm 19", "LLVM 19 would misread"},
      {"sampled --sparse", "--sparse is only for LLVM instrumentation"}};
  for (const auto& [arguments, message] : cases) {
    EXPECT_THAT(Run(absl::StrCat("afdo_merge -o out ", arguments)),
                IsRefusedWith(message));
  }
  EXPECT_FALSE(Exists("out"));
  EXPECT_THAT(Run("afdo_merge --text -o - clang22/entry-bytes/a.profraw").err,
              HasSubstr("text cannot say that only function entries"));
}

}  // namespace
}  // namespace afdo
