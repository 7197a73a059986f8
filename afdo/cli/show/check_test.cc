#include <nlohmann/json.hpp>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "afdo/testing/naive_gcov.h"
#include "afdo/testing/sandbox.h"

namespace afdo {
namespace {

using ::nlohmann::json;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr absl::string_view kSound = "f@a.c head=5\n  1: 5\n";

class CheckTest : public SandboxTest {
 protected:
  // The ids of the problems. If there is a repair, it must work.
  std::vector<std::string> Check(absl::string_view bytes,
                                 absl::string_view options = "") {
    Write("it's", bytes);
    const RunResult result =
        Run(absl::StrCat("afdo_show --check --json \"it's\" ", options));
    const json check = json::parse(result.out)["check"];
    std::vector<std::string> ids;
    for (const json& problem : check["problems"]) ids.push_back(problem["id"]);
    EXPECT_EQ(result.status, ids.empty() ? 0 : 1);
    if (!check["repair"].is_null()) {
      EXPECT_THAT(
          Run(absl::StrCat(check["repair"].get<std::string>(),
                           " && afdo_show --check repaired.afdo ", options)),
          Succeeds());
    }
    return ids;
  }

  // With a true summary, and nothing fitted.
  std::string Exact(absl::string_view outline, Format format = Format::kGcov3) {
    Write("in", Gcov(outline, format));
    EXPECT_THAT(Run("afdo_merge --verbatim --allow-empty -o exact in"),
                Succeeds());
    return Read("exact");
  }
};

TEST_F(CheckTest, AnAliasIsAProblemOnlyIfItDiffers) {
  EXPECT_THAT(Check(Exact("f\n 1: 5\nf.localalias\n 1: 5", Format::kGcov2)),
              IsEmpty());
  EXPECT_THAT(Check(Exact("f\n 1: 9\nf.localalias\n 1: 5", Format::kGcov2)),
              Contains("alias"));
}

TEST_F(CheckTest, FindsEachHazardOfAnExactSum) {
  const struct {
    const char* id;
    Format format;
    const char* options;
    const char* outline;
  } cases[] = {
      {"dotted-name", Format::kGcov2, "", "f\n  1: 5 f.part.0:1\n"},
      {"packed-discriminators", Format::kGcov3, "", "f@a.c\n  1.32768: 5\n"},
      {"unstripped-suffix", Format::kGcov3, "", "f.cold@a.c\n  1: 5\n"},
      {"inlined-clone", Format::kGcov3, "",
       "f@a.c\n  1: g.isra.0@a.c\n    1: 5\n"},
      {"shared-base-name", Format::kGcov3, "",
       "f@a/t.c\n  1: 5\ng@b/t.c\n  1: 5\n"},
      {"clone-without-file", Format::kGcov3, "",
       "f@a.c\n  1: 5\nf.part.0\n  1: 5\n"},
      {"same-name", Format::kGcov3, "", "f@a.c\n  1: 5\nf@b.c\n  1: 5\n"},
      {"discriminators", Format::kGcov2, "--gcc 12",
       "f head=1\n  1.1: 5\n  1.2: 5\n"},
      {"zero-head-count", Format::kGcov2, "--gcc 12", "f\n  1: 5\n"},
      {"large-call-count", Format::kGcov1, "--gcc 11", "f\n  1: 5 g:60000\n"},
      {"huge-counts", Format::kGcov2, "--gcc 15", "f\n  1: 2000000000000000\n"},
      {"wrong-version", Format::kGcov2, "--gcc 16", "f\n  1: 5\n"},
      {"legacy-version", Format::kGcovLegacy, "", "f head=5\n  1: 5\n"},
      {"no-samples", Format::kGcov3, "", "f\n  1: 0\n"},
      {"no-samples", Format::kGcov3, "", ""},
  };
  for (const auto& [id, format, options, outline] : cases)
    EXPECT_THAT(Check(Exact(outline, format), options), ElementsAre(id))
        << outline;
}

TEST_F(CheckTest, PassesWhatDoesNoHarm) {
  EXPECT_THAT(Check(Exact(kSound), "--gcc 16"), IsEmpty());
  EXPECT_THAT(Check(Exact("f.isra.0\n  1: 5\n", Format::kGcov2)), IsEmpty());
  EXPECT_THAT(Check(Exact("f@a.c\n  1: 5 f:1\nf.part.0@a.c\n  1: 5\n")),
              IsEmpty());
  EXPECT_THAT(
      Check(Exact("f\n  1.1: 5\n  1.2: 5\n", Format::kGcov2), "--gcc 13"),
      IsEmpty());
}

TEST_F(CheckTest, WithNoReleaseItVouchesOnlyForThoseThatTheProfileSuits) {
  const auto verdict = [&](const char* outline, Format format) {
    Exact(outline, format);
    return Run("afdo_show --check exact 2>&1").out;
  };
  EXPECT_THAT(verdict("f head=5\n 1: 5", Format::kGcov2),
              HasSubstr("no problems for GCC 12 to 15"));
  EXPECT_THAT(verdict("f\n 1: 5", Format::kGcov2),
              AllOf(HasSubstr("no problems for GCC 13 to 15"),
                    HasSubstr("warning: GCC 12 scales")));
  EXPECT_THAT(verdict("f\n 1: 5 g:60000", Format::kGcov1),
              HasSubstr("no problems for GCC 7 to 10"));
  EXPECT_THAT(verdict("f\n 1.1: 5", Format::kGcov1),
              HasSubstr("1 problem for GCC 7 to 11: discriminators"));
}

TEST_F(CheckTest, AMergeSaysWhatItCouldNotFit) {
  const auto warnings = [&](const std::string& bytes, const char* options) {
    Write("in", bytes);
    return Run(absl::StrCat("afdo_merge -q -o out in ", options)).err;
  };
  const std::string headless = Gcov("f\n 1.1: 5", Format::kGcov2);
  EXPECT_THAT(warnings(headless, ""),
              AllOf(HasSubstr("head count 0"), HasSubstr("last discriminator"),
                    HasSubstr("--gcc N")));
  EXPECT_EQ(Load(Path("out")), Outline("f\n 1.1: 5"));
  for (const char* options : {"--gcc 12", "--gcc 13", "--verbatim"})
    EXPECT_EQ(warnings(headless, options), "");
  EXPECT_THAT(warnings(Gcov("f\n 1: 5 g:60000", Format::kGcov1), ""),
              HasSubstr("GCC 11 can crash"));

  const std::string twins = Gcov("f@a/t.c\n 1: 5\nf@b/t.c\n 1: 7");
  EXPECT_THAT(warnings(twins, ""),
              HasSubstr("the counts of f in a/t.c and in b/t.c were added"));
  EXPECT_EQ(warnings(twins, "--path-prefix-map b=a"), "");
  EXPECT_EQ(warnings(Gcov("f@a/t.c\n 1: 5\ng@b/t.c\n 1: 7"), ""), "");
}

TEST_F(CheckTest, FindsFaultsOfTheFile) {
  const NaiveProfile sound = Outline(kSound);
  EXPECT_THAT(Check(Gcov(kSound)), ElementsAre("stale-summary"));
  EXPECT_THAT(Check(EncodeGcov(sound, {.summary = false, .timestamps = false})),
              ElementsAre("early-layout"));
  EXPECT_THAT(Check(EncodeGcov(sound, {.timestamps = false})),
              Contains("early-layout"));
  EXPECT_THAT(Check(EncodeGcov(WithoutFiles(sound),
                               {Format::kGcov2, std::endian::big})),
              ElementsAre("byte-order"));
  EXPECT_THAT(Check(Gcov("f\n  1: 9223372036854775808\n", Format::kGcov2)),
              ElementsAre("negative-count", "huge-counts"));
  EXPECT_THAT(Check(Exact("f@a.c\n  1: 5\nf@b.c\n  1: 5\nf\n  1: 5\n")),
              ElementsAre("same-name", "same-name-without-file"));
  EXPECT_THAT(Check(absl::StrReplaceAll(
                  Exact("one\n  1: 5\ntwo\n  1: 5\n", Format::kGcov2),
                  {{"two", "one"}})),
              ElementsAre("repeated-function"));

  const std::string good = Exact(kSound);
  EXPECT_THAT(Check(absl::StrReplaceAll(good, {{"a.c", std::string(3, '\0')}})),
              ElementsAre("empty-file-name"));
  EXPECT_THAT(Check(good.substr(0, good.size() - 1)),
              ElementsAre("unreadable"));
  ASSERT_THAT(Run("gzip <exact >packed"), Succeeds());
  EXPECT_THAT(Check(Read("packed")), ElementsAre("compressed"));
  constexpr size_t kEntryCountAt = 56;
  std::string longer = good;
  longer[kEntryCountAt] = 17;
  longer.insert(kEntryCountAt + 8, 20, '\0');
  EXPECT_THAT(Check(longer), ElementsAre("long-summary"));
}

TEST_F(CheckTest, ExplainsAndNamesTheRepair) {
  Write("p", Gcov("f\n  1: 5\nf.part.0\n  1: 5\n", Format::kGcov2));
  EXPECT_THAT(Run("afdo_show --check --gcc 14 p").out,
              AllOf(HasSubstr("Failed: p has 1 problem for GCC 14: "),
                    HasSubstr("at its first dot"), HasSubstr("    f.part.0\n"),
                    HasSubstr("  afdo_merge --gcc 14 -o repaired.afdo p\n")));
  EXPECT_EQ(Run("afdo_show --check absent").status, 2);
}

TEST_F(CheckTest, WhateverAfdoMergeWritesPasses) {
  std::mt19937_64 random(11);
  for (int round = 0; round < 12; ++round) {
    Write("a", EncodeGcov(RandomProfile(random, true)));
    Write("b", EncodeGcov(RandomProfile(random, round % 2 == 0)));
    Write("c", Gcov("f.cold@x/t.c\n  1.1: 70000 f.part.0:70000 g:1\n  2: "
                    "g.isra.0@y/t.c\n    1: 3\n"
                    "g@a.c\n  1: 1\ng.part.1@b.c\n  1: 1\n"));
    EXPECT_THAT(Run(R"(set -e
        for gcc in '' '--gcc 9' '--gcc 11' '--gcc 12' '--gcc 15' '--gcc 16'; do
          afdo_merge -q $gcc -o sum a b c
          afdo_show --check $gcc sum
        done)"),
                Succeeds());
  }
}

TEST_F(CheckTest, ChecksLlvmAndGcdaProfiles) {
  const std::string text = "f:5:1\n 1: 5\n";
  EXPECT_THAT(Check(text), IsEmpty());
  EXPECT_THAT(Check(text, "--gcc 14"), ElementsAre("wrong-version"));
  Write("t", text);
  EXPECT_THAT(Run("llvm-profdata merge --sample --extbinary -o e t && "
                  "afdo_show --check e"),
              Succeeds());
  const std::string check =
      absl::StrCat("afdo_show --check ", Runfile("testdata/gcda/gcc12/ab"));
  EXPECT_THAT(Run(check + " --gcc 12"), Succeeds());
  EXPECT_THAT(Run(check + " --gcc 13 || echo status $?").out,
              AllOf(HasSubstr("main.gcda (GCC 12.2)"),
                    HasSubstr("cannot repair"), HasSubstr("status 1")));
}

TEST_F(CheckTest, BinaryMatchesNamesAsTheCompilerDoes) {
  const std::string rust = "_ZN9$LT$a..b3fmt17h0123456789abcdefE";
  std::string assembly;
  for (const std::string& symbol :
       std::vector<std::string>{"f.constprop.0", "g._omp_fn.0",
                                "u.__uniq.1.llvm.7", rust + ".llvm.7"}) {
    absl::StrAppend(&assembly, ".type \"", symbol, "\", %function\n\"", symbol,
                    "\": nop\n");
  }
  Write("app.s", assembly);
  ASSERT_THAT(Run("gcc -c app.s"), Succeeds());
  const auto matches = [&](const std::string& name, const char* options) {
    if (absl::StartsWith(options, "--")) {
      Write("in", name + ":1:1\n 1: 1\n");
      EXPECT_THAT(Run(absl::StrCat("afdo_merge --verbatim -o p in ", options)),
                  Succeeds());
    } else {
      Write("p",
            Gcov(name + "\n 1: 1", *GcovFormatOfVersion(options[0] - '0')));
    }
    const int status = Run("afdo_show --binary app.o --min-match 100 p").status;
    EXPECT_LT(status, 2);
    return status == 0;
  };
  for (const char* llvm : {"--text", "--extbinary", "--use-md5"}) {
    SCOPED_TRACE(llvm);
    EXPECT_TRUE(matches("f", llvm));
    EXPECT_FALSE(matches("f.constprop.0", llvm));
    EXPECT_TRUE(matches("u.__uniq.1", llvm));
    EXPECT_FALSE(matches("u.__uniq.2", llvm));
    EXPECT_TRUE(matches(rust, llvm));
    EXPECT_FALSE(matches("_ZN9$LT$a..c3fmt17h0123456789abcdefE", llvm));
  }
  EXPECT_TRUE(matches("u", "--extbinary"));
  EXPECT_FALSE(matches("u", "--text"));

  EXPECT_TRUE(matches("g._omp_fn.1", "2"));
  EXPECT_FALSE(matches("g._omp_fn.1", "3"));
  EXPECT_TRUE(matches("g._omp_fn.0", "3"));
  EXPECT_TRUE(matches("f.part.1", "3"));
  EXPECT_FALSE(matches("f.localalias", "3"));
}

TEST_F(CheckTest, ATreeMustBeOfOneMinorRelease) {
  const std::string tree = Runfile("testdata/gcda/gcc12/ab");
  // The version is "B22*", backwards.
  ASSERT_THAT(Run(absl::StrCat("cp -RL '", tree, R"(' t; chmod -R u+w t
    printf 3 | dd of=t/main.gcda bs=1 seek=5 conv=notrunc)")),
              Succeeds());
  for (const char* options : {"", "--gcc 12"}) {
    const RunResult result = Run(absl::StrCat("afdo_show --check t ", options));
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.out, AllOf(HasSubstr("GCC 12.2 ignores"),
                                  HasSubstr("main.gcda (GCC 12.3)")));
  }
}

TEST_F(CheckTest, BinaryMeasuresTheSamplesOfFunctionsThatRemain) {
  Write("app.c",
        "int variable; int puts(const char*);\n"
        "static int kept(void) { return puts(\"\"); }\n"
        "int main(void) { return kept(); }\n");
  Write("p",
        "main:0:0\n 1: 20\nkept:0:0\n 1: 9\nputs:0:0\n 1: "
        "40\nvariable:0:0\n 1: 31\nunsampled:0:0\n 1: 0\n");
  ASSERT_THAT(
      Run("gcc -o app app.c && strip -o bare app && "
          "llvm-profdata merge --sample --extbinary --use-md5 -o md5 p"),
      Succeeds());
  const json binary =
      json::parse(Run("afdo_show --json --binary app p").out)["binary"];
  EXPECT_EQ(binary["matched_share"], 0.29);
  EXPECT_EQ(binary["missing_functions"], 2);
  EXPECT_EQ(binary["hottest_missing"][0]["name"], "puts");
  EXPECT_THAT(Run("afdo_show --binary app --min-match 29 --check p"),
              Succeeds());
  EXPECT_EQ(Run("afdo_show --binary app --min-match 29.1 p").status, 1);
  EXPECT_THAT(Run("afdo_show --binary app md5").out,
              HasSubstr("29.00% of the samples"));
  EXPECT_THAT(Run("afdo_show --binary bare p").err,
              HasSubstr("bare: no symbol table"));
  EXPECT_THAT(Run("afdo_show --binary p p").err, HasSubstr("p: not an ELF"));
  EXPECT_EQ(Run("head -c 3000 app >cut; afdo_show --binary cut p").status, 2);
}

}  // namespace
}  // namespace afdo
