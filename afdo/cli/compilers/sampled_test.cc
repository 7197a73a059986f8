// Each case merges, compiles, and reads the counts from the compiler's dump.
// It also shows that the exact sum goes wrong, and so that the case can fail.

#include <re2/re2.h>

#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "afdo/testing/naive_gcov.h"
#include "afdo/testing/sandbox.h"

namespace afdo {
namespace {

using ::testing::Contains;
using ::testing::IsSupersetOf;
using ::testing::Not;

// `hot` runs a loop on line 3 of its body, and calls `step` on line 4.
constexpr absl::string_view kProgram = R"(extern void note(int);
int mask;
__attribute__((noinline)) int target(int x) { return x ^ mask; }
int hot(int n, int (*step)(int)) {
  note(0);
  while (n--) {
    if (mask & n)
      mask += step(n);
    else
      note(n);
  }
  return mask;
}
static inline __attribute__((always_inline)) void helper(int n) {
  if (mask & n)
    note(n);
  else
    note(-n), note(1);
}
void outer(int n) {
  note(0);
  helper(n);
  note(2);
}
void (*outlined)(int) = helper;
)";

constexpr absl::string_view kCxxProgram = R"(void note(int);
int mask;
namespace {
template <typename T> struct Pick {
  __attribute__((always_inline)) static void Side(T n) {
    if (mask & n)
      note(n);
    else
      note(-n), note(1);
  }
};
}
__attribute__((noinline)) static void Local(int n) {
  note(0);
  Pick<int>::Side(n);
  note(2);
}
void (*entry)(int) = Local;
)";
constexpr absl::string_view kLocal = "_ZL5Locali";
constexpr absl::string_view kSide = "_ZN12_GLOBAL__N_14PickIiE4SideEi";

std::string Hot(absl::string_view symbol, Count k = 1,
                absl::string_view callee = "target@p.c") {
  return absl::StrCat(symbol, " head=", 100 * k, "\n 1: ", 100 * k,
                      "\n 2: ", 1000 * k, "\n 3: ", 1000 * k, "\n 4: ", 900 * k,
                      " ", callee, ":", 900 * k, "\n 6: ", 100 * k,
                      "\n 8: ", 100 * k, "\n");
}

// Its count is in no other profile, so it cannot satisfy a test by accident.
constexpr absl::string_view kTarget = "target@p.c head=555\n 0: 555\n";

std::string Branches(absl::string_view indent, Count k) {
  return absl::StrCat(indent, "1: ", 100 * k, "\n", indent, "2: ", 70 * k, "\n",
                      indent, "4: ", 30 * k, "\n");
}

std::string Caller(absl::string_view symbol, absl::string_view callee, Count k,
                   absl::string_view line = "2") {
  return absl::StrCat(symbol, " head=", 100 * k, "\n 1: ", 100 * k,
                      "\n 3: ", 100 * k, "\n ", line, ": ", callee, "\n",
                      Branches("  ", k));
}

struct Compiled {
  bool crashed = false;
  std::set<Count> counts;
  bool promoted = false;
};

class GccTest : public SandboxTest, public ::testing::WithParamInterface<Gcc> {
 protected:
  GccTest() {
    Write("p.c", kProgram);
    Write("p.cc", kCxxProgram);
  }
  static int Version() { return GetParam().major_version; }

  Compiled MergeAndCompile(const std::vector<std::string>& outlines,
                           absl::string_view flags) const {
    std::string merge = absl::StrCat("afdo_merge -o merged.gcov ", flags);
    for (size_t i = 0; i < outlines.size(); ++i) {
      absl::StrAppend(&merge, " ",
                      Write(absl::StrCat("in", i), Gcov(outlines[i])));
    }
    EXPECT_THAT(Run(merge), Succeeds());
    const RunResult result = Run(absl::StrCat(
        "rm -f dump; ", GetParam().c,
        " -O2 -g -fauto-profile=merged.gcov -fdump-ipa-afdo=dump ", build_));
    if (absl::StrContains(result.err, "internal compiler error"))
      return {.crashed = true};
    EXPECT_THAT(result, Succeeds());

    Compiled compiled;
    const std::string dump = Read("dump");
    // GCC 16 also prints "[count:" for counts that it guessed.
    const RE2 pattern(Version() >= 16 ? R"(Annotated bb \d+ with count (\d+))"
                                      : R"(\[count: (\d+))");
    re2::StringPiece rest = dump;
    for (Count count = 0; RE2::FindAndConsume(&rest, pattern, &count);)
      compiled.counts.insert(count);
    compiled.promoted =
        RE2::PartialMatch(result.out, R"(\t(call|bl)\ttarget\b)");
    return compiled;
  }

  // What users get by default, what the exact sum gets, and what --gcc gets.
  Compiled Fitted(const std::vector<std::string>& outlines) const {
    return MergeAndCompile(outlines, VersionFlag());
  }
  Compiled Verbatim(const std::vector<std::string>& outlines) const {
    return MergeAndCompile(outlines, VersionFlag() + " --verbatim");
  }
  Compiled ForRelease(const std::vector<std::string>& outlines) const {
    return MergeAndCompile(outlines, absl::StrCat("--gcc ", Version()));
  }

  // `hot` must get `k` times its usual counts, and the exact sum must not.
  void ExpectFitted(std::vector<std::string> outlines, Count k) const {
    outlines.emplace_back(kTarget);
    const Compiled fitted = Fitted(outlines);
    EXPECT_THAT(fitted.counts, IsSupersetOf({1000 * k, 900 * k}));
    EXPECT_EQ(fitted.promoted, Promotes());
    EXPECT_THAT(Verbatim(outlines).counts, Not(Contains(1000 * k)));
  }

  // GCC 10 and 11 read call targets in a layout that they no longer use.
  static bool Promotes() { return Version() != 10 && Version() != 11; }

  std::string build_ = "-S -o - p.c";

 private:
  static std::string VersionFlag() {
    return absl::StrCat("--gcov_version ",
                        GcovVersionOf(*FormatForGcc(Version())));
  }
};

TEST_P(GccTest, CountsAndCallTargetsAdd) {
  const Compiled compiled =
      Fitted({Hot("hot@p.c", 7), Hot("hot@p.c", 2), Hot("hot@p.c", 1, "other"),
              std::string(kTarget)});
  EXPECT_THAT(compiled.counts, IsSupersetOf({10000, 9000}));
  EXPECT_EQ(compiled.promoted, Promotes());
  EXPECT_FALSE(
      Fitted({Hot("hot@p.c", 1, "other"), std::string(kTarget)}).promoted);
}

TEST_P(GccTest, AFunctionGetsItsClonesCounts) {
  ExpectFitted({Hot("hot@p.c"), Hot("hot.part.0", 7)}, 8);
}

TEST_P(GccTest, AFunctionGetsTheCountsUnderOtherSuffixes) {
  for (const char* suffix :
       {".cold", ".llvm.123", ".__uniq.456", ".isra.0.cold"}) {
    SCOPED_TRACE(suffix);
    ExpectFitted({Hot("hot@p.c"), Hot(absl::StrCat("hot", suffix, "@p.c"), 7)},
                 8);
  }
}

TEST_P(GccTest, ACloneThatIsOnlyCalledDoesNotEraseItsFunction) {
  if (Version() >= 16) GTEST_SKIP();
  ExpectFitted({Hot("hot"), "main\n 1: 1 hot.part.0:1"}, 1);
}

TEST_P(GccTest, AnInlinedCloneCountsInItsCaller) {
  const std::vector<std::string> outlines = {
      Caller("outer@p.c", "helper@p.c", 1),
      Caller("outer@p.c", "helper.part.0@p.c", 7)};
  EXPECT_THAT(Fitted(outlines).counts, IsSupersetOf({560, 240}));
  EXPECT_THAT(Verbatim(outlines).counts, Not(Contains(560)));
}

TEST_P(GccTest, CxxTemplatesAndAnonymousNamespacesGetTheirClonesCounts) {
  build_ = "-S -o - p.cc";
  const std::string side = absl::StrCat(kSide, "@p.cc");
  const std::vector<std::string> outlines = {
      Caller(absl::StrCat(kLocal, "@p.cc"), side, 1),
      Caller(absl::StrCat(kLocal, ".constprop.0.cold"), side, 7)};
  EXPECT_THAT(Fitted(outlines).counts, IsSupersetOf({800, 560, 240}));
  EXPECT_THAT(Verbatim(outlines).counts, Not(Contains(560)));
}

TEST_P(GccTest, LinkTimeOptimizationGetsTheCountsToo) {
  build_ = "-flto -c p.c && " + GetParam().c +
           " -O2 -r -nostdlib -flinker-output=nolto-rel p.o -o linked.o && "
           "objdump -dr linked.o";
  const std::vector<std::string> outlines = {
      Hot("hot@p.c"), Hot("hot.lto_priv.0.cold@p.c", 7), std::string(kTarget),
      Version() >= 16 ? Hot("hot@z.c", 50) : ""};
  EXPECT_THAT(Fitted(outlines).counts, IsSupersetOf({8000, 7200}));
  EXPECT_THAT(Verbatim(outlines).counts, Not(Contains(8000)));
}

TEST_P(GccTest, ALineGetsItsHottestDiscriminator) {
  if (Version() > 12) GTEST_SKIP();
  const std::vector<std::string> outlines = {
      Hot("hot"), "hot\n 4.1: 5", Caller("outer", "helper", 1, "2.1")};
  EXPECT_THAT(ForRelease(outlines).counts, IsSupersetOf({900, 70, 30}));
  EXPECT_THAT(Verbatim(outlines).counts,
              Not(Contains(::testing::AnyOf(900, 70))));
}

TEST_P(GccTest, AFunctionWithNoHeadCountKeepsItsCounts) {
  if (Version() != 12) GTEST_SKIP();
  const std::vector<std::string> outlines = {
      absl::StrReplaceAll(Hot("hot"), {{"head=100", ""}}),
      std::string(kTarget)};
  const Compiled fitted = ForRelease(outlines);
  EXPECT_THAT(fitted.counts, IsSupersetOf({1000, 900}));
  EXPECT_TRUE(fitted.promoted);
  EXPECT_THAT(Verbatim(outlines).counts, Not(Contains(1000)));
}

TEST_P(GccTest, HugeCountsKeepTheirProportionsAndPromotion) {
  const std::vector<std::string> outlines = {Hot("hot@p.c", Count{1} << 53),
                                             std::string(kTarget)};
  const Compiled fitted = Fitted(outlines);
  EXPECT_THAT(fitted.counts,
              IsSupersetOf({Count{1000} << 34, Count{900} << 34}));
  EXPECT_EQ(fitted.promoted, Promotes());
  if (Version() < 16) {
    EXPECT_THAT(Verbatim(outlines).counts, Not(Contains(Count{1000} << 53)));
  }
}

TEST_P(GccTest, AnAliasDoesNotDoubleItsFunction) {
  EXPECT_THAT(Fitted({Hot("hot@p.c", 3) + Hot("hot.localalias@p.c", 3)}).counts,
              IsSupersetOf({3000, 2700}));
}

TEST_P(GccTest, ALargeCallCountDoesNotCrash) {
  if (Version() != 11) GTEST_SKIP();
  const std::vector<std::string> outlines = {Hot("hot", 10'000),
                                             std::string(kTarget)};
  EXPECT_THAT(ForRelease(outlines).counts,
              IsSupersetOf({10'000'000, 9'000'000}));
  EXPECT_TRUE(Verbatim(outlines).crashed);
}

class GccWithFilesTest : public GccTest {
  void SetUp() override {
    if (Version() < 16) GTEST_SKIP();
  }
};

TEST_P(GccWithFilesTest, BuildDirectoriesDoNotHideEachOther) {
  ExpectFitted({Hot("hot@a/p.c"), "outer@z/p.c\n 1: 1"}, 1);
  const Compiled compiled = Fitted({Hot("hot@a/p.c"), Hot("hot@b/p.c", 7)});
  EXPECT_THAT(compiled.counts, Contains(8000));
}

TEST_P(GccWithFilesTest, SameNamedFunctionsKeepTheirOwnCounts) {
  for (const char* rival : {"hot@a.c", "hot@z.c"}) {
    SCOPED_TRACE(rival);
    ExpectFitted({Hot("hot@p.c"), Hot(rival, 7), "target@other.c\n 0: 3"}, 1);
    ExpectFitted(
        {Hot(rival, 7), Hot("hot@p.c", 1, "target"), "target@other.c\n 0: 3"},
        1);
  }
}

TEST_P(GccWithFilesTest, SameNamedInlinedCopiesKeepTheirOwnCounts) {
  for (const std::string file : {"a.c", "z.c"}) {
    SCOPED_TRACE(file);
    const std::vector<std::string> outlines = {
        Caller("outer@p.c", "helper@p.c", 1) + "helper@p.c head=1000\n" +
            Branches(" ", 10),
        absl::StrCat(Caller("caller@" + file, "helper@" + file, 3), "helper@",
                     file, " head=5000\n", Branches(" ", 50))};
    EXPECT_THAT(Fitted(outlines).counts, IsSupersetOf({70, 30, 700, 300}));
    EXPECT_THAT(Verbatim(outlines).counts, Not(Contains(700)));
  }
}

TEST_P(GccWithFilesTest, SameNamedCxxFunctionsKeepTheirOwnCounts) {
  build_ = "-S -o - p.cc";
  const auto in_file = [](absl::string_view file, Count k) {
    return Caller(absl::StrCat(kLocal, file), absl::StrCat(kSide, file), k);
  };
  for (const char* rival : {"@a.cc", "@z.cc"}) {
    EXPECT_THAT(Fitted({in_file("@p.cc", 1), in_file(rival, 7)}).counts,
                IsSupersetOf({100, 70, 30}));
    EXPECT_THAT(Verbatim({in_file("@p.cc", 1), in_file(rival, 7)}).counts,
                Not(Contains(70)));
  }
}

TEST_P(GccWithFilesTest, ABodyWithNoFileGoesToTheFunctionThatItResembles) {
  ExpectFitted({Hot("hot@p.c"), "hot@z.c\n 1: 700\n 30: 700", Hot("hot", 5)},
               6);
  ExpectFitted(
      {Hot("hot@p.c"), "hot@z.c\n 1: 700\n 30: 700", "hot\n 1: 5\n 30: 5"}, 1);
}

TEST_P(GccWithFilesTest, ALineGetsItsCopiesAndItsMultiplicity) {
  for (const char* line : {"450\n 4.32768: 450", "0\n 4.768: 300"}) {
    const std::vector<std::string> outlines = {absl::StrCat(
        "hot@p.c head=100\n 1: 100\n 2: 1000\n 3: 1000\n 4: ", line,
        "\n 6: 100\n 8: 100")};
    EXPECT_THAT(Fitted(outlines).counts, Contains(900));
    EXPECT_THAT(Verbatim(outlines).counts, Not(Contains(900)));
  }
}

TEST_P(GccWithFilesTest, AnOutlinedOpenMpRegionKeepsItsName) {
  Write("omp.c",
        "void note(int);\nvoid work(void) {\n#pragma omp parallel\n  "
        "note(1);\n}\n");
  build_ = "-fopenmp -S -o - omp.c";
  EXPECT_THAT(
      Fitted({"work._omp_fn.0@omp.c head=500\n 0: 500\n 1: 500"}).counts,
      Contains(500));
  EXPECT_THAT(Fitted({"other@omp.c head=500\n 0: 500\n 1: 500"}).counts,
              Not(Contains(500)));
}

std::string NameOf(const ::testing::TestParamInfo<Gcc>& info) {
  return absl::StrCat("Gcc", info.param.major_version, "_", info.index);
}
INSTANTIATE_TEST_SUITE_P(, GccTest, ::testing::ValuesIn(GccsUnderTest()),
                         NameOf);
INSTANTIATE_TEST_SUITE_P(, GccWithFilesTest,
                         ::testing::ValuesIn(GccsUnderTest()), NameOf);

}  // namespace
}  // namespace afdo
