#include <csignal>

#include "absl/strings/str_cat.h"
#include "afdo/merge/merge_files.h"
#include "afdo/testing/naive_gcov.h"
#include "afdo/testing/sandbox.h"
#include "afdo/testing/status_matchers.h"

namespace afdo {
namespace {

using ::testing::StartsWith;

class SafetyTest : public SandboxTest {
 protected:
  SafetyTest() {
    Write("a", Gcov("f\n 1: 1"));
    Write("out", "old");
  }
  void ExpectNothingChanged() const {
    EXPECT_EQ(Read("out"), "old");
    EXPECT_THAT(List(), ::testing::Each(::testing::Not(StartsWith("."))));
  }

  // Version 2 with names 1 to `names`, and one function that `body` encodes.
  static std::string OneFunction(uint32_t names,
                                 const std::vector<uint32_t>& body) {
    const auto words = [](const std::vector<uint32_t>& values) {
      return std::string(reinterpret_cast<const char*>(values.data()),
                         4 * values.size());
    };
    std::string bytes = words({0x67636461, 2, 0, 0xaa000000, 0, names + 1});
    for (uint32_t i = 0; i <= names; ++i) {
      const std::string name = i == 0 ? "" : absl::StrCat("n", i);
      absl::StrAppend(&bytes, words({static_cast<uint32_t>(name.size() + 1)}),
                      name, std::string(1, '\0'));
    }
    return bytes + words({0xac000000, 0, 1, 0, 0}) + words(body);
  }
  static std::string Nested(uint32_t depth) {
    std::vector<uint32_t> body;
    for (uint32_t i = 0; i < depth; ++i) body.insert(body.end(), {1, 0, 1, 0});
    body.insert(body.end(), {1, 1, 0, 0, 0, 1, 0});
    return OneFunction(1, body);
  }
  // Merges a file with itself, and expects that many records and samples.
  void ExpectDoubled(const std::string& bytes, size_t records, Count samples) {
    Write("in", bytes);
    ASSERT_THAT(Run("afdo_merge -o out in in"), Succeeds());
    const Profile profile = Unwrap(ReadProfile(Path("out"))).profile;
    EXPECT_EQ(profile.functions.at(0).records.size(), records);
    EXPECT_EQ(Saturate(SampleCount(profile)), samples);
  }
};

TEST_F(SafetyTest, ABadLastInputChangesNothing) {
  EXPECT_THAT(Run("head -c 100 a >cut; afdo_merge -o out a a cut"),
              IsRefusedWith("cut: byte "));
  ExpectNothingChanged();
}

TEST_F(SafetyTest, AFullDiskChangesNothing) {
  EXPECT_THAT(Run("ulimit -f 1; afdo_merge -o out a"),
              IsRefusedWith("out: cannot write"));
  EXPECT_THAT(Run("afdo_merge -o /dev/full a"), IsRefusedWith("No space left"));
  ExpectNothingChanged();
}

TEST_F(SafetyTest, ASignalChangesNothing) {
  ASSERT_THAT(Run("mkfifo slow"), Succeeds());
  for (const int signal : {SIGHUP, SIGTERM, SIGKILL}) {
    // Opening the pipe waits until the merge has created its output.
    EXPECT_EQ(Run(absl::StrCat("afdo_merge -o out a slow & exec 3>slow; kill -",
                               signal, " $!; wait $!"))
                  .status,
              128 + signal);
    ExpectNothingChanged();
  }
}

TEST_F(SafetyTest, MergesIntoOneRunningTotalLoseNothing) {
  ASSERT_THAT(Run("cp a total; for i in {1..24}; do afdo_merge -q -o total "
                  "total a & done; wait;"
                  "flock total afdo_merge -o total total a"),
              Succeeds());
  EXPECT_EQ(Load(Path("total")), Outline("f\n 1: 26"));
}

TEST_F(SafetyTest, ADamagedRunningTotalIsNotSkippedAndReplaced) {
  EXPECT_THAT(Run("afdo_merge --failure-mode=all -o out out a"),
              IsRefusedWith("its counts would be lost"));
  ExpectNothingChanged();
}

TEST_F(SafetyTest, KeepsSymlinksAndPermissions) {
  const RunResult result = Run(R"(
    set -e; umask 027; chmod 604 out; mkdir d; ln -s ../out d/link; ln -s new dangling
    afdo_merge -o d/link a; afdo_merge -o dangling a; cmp out new
    stat -c '%F %a' d/link out dangling new)");
  EXPECT_EQ(result.out,
            "symbolic link 777\nregular file 604\nsymbolic link 777\nregular "
            "file 640\n")
      << result;
}

TEST_F(SafetyTest, WritesStraightToStandardOutputAndPipes) {
  ASSERT_THAT(
      Run("set -e; afdo_merge -o plain a; afdo_merge -o /dev/stdout a >>out;"
          "mkfifo pipe; afdo_merge -o pipe a & cmp pipe plain; test -p pipe"),
      Succeeds());
  EXPECT_EQ(Read("out"), "old" + Read("plain"));
}

TEST_F(SafetyTest, TakesHugeNamesWithAnyBytes) {
  std::string name;
  while (name.size() < 1 << 20)
    name += static_cast<char>(1 + name.size() % 255);
  NaiveProfile profile;
  profile.functions[{name, name}].positions[0] = {1, {{{name + "x", ""}, 1}}};
  Write("in", EncodeGcov(profile));
  ASSERT_THAT(Run("afdo_merge --verbatim -o out in in"), Succeeds());
  EXPECT_TRUE(Load(Path("out")) == NaiveMerge({profile, profile}));
}

TEST_F(SafetyTest, TakesDeepInliningUpToTheLimit) {
  ExpectDoubled(Nested(kMaxInlineDepth), kMaxInlineDepth + 2, 2);
  Write("in", Nested(kMaxInlineDepth + 1));
  EXPECT_THAT(Run("afdo_merge -o out in"),
              IsRefusedWith("more than 10000 levels deep"));
}

TEST_F(SafetyTest, TakesAMillionSiblingsInAnyOrder) {
  constexpr uint32_t kCount = kSanitized ? 100'000 : 1'000'000;
  std::vector<uint32_t> positions = {1, kCount, 0};
  std::vector<uint32_t> callsites = {1, 0, kCount};
  std::vector<uint32_t> targets = {1, 1, 0, 0, kCount, 1, 0};
  for (uint64_t i = 0; i < kCount; ++i) {
    const uint32_t scattered = i * 7919 % kCount;
    for (const uint32_t word : {scattered, 0U, 1U, 0U})
      positions.push_back(word);
    for (const uint32_t word : {scattered, 1U, 0U, 0U})
      callsites.push_back(word);
    for (const uint32_t word : {7U, scattered + 1, 0U, 1U, 0U})
      targets.push_back(word);
  }
  ExpectDoubled(OneFunction(1, positions), kCount + 1, 2 * kCount);
  ExpectDoubled(OneFunction(1, callsites), kCount + 1, 0);
  ExpectDoubled(OneFunction(kCount, targets), kCount + 2, 2);
}

TEST_F(SafetyTest, TakesTwentyThousandInputsWithFewDescriptors) {
  ASSERT_THAT(Run("yes a | head -n 20000 >list; ulimit -n 256; afdo_merge -j "
                  "1000 -f list -o out"),
              Succeeds());
  EXPECT_EQ(Load(Path("out")), Outline("f\n 1: 20000"));
}

TEST_F(SafetyTest, RunningOutOfMemoryIsAMessage) {
  if (kSanitized) GTEST_SKIP();
  EXPECT_THAT(Run("ulimit -v 100000; afdo_merge --normalize -o out /dev/zero"),
              IsRefusedWith("out of memory"));
  ExpectNothingChanged();
  EXPECT_THAT(Run("ulimit -v 100000; afdo_merge -j 64 -o out a a a a a a a a a "
                  "a a a a a a a"),
              Succeeds());
}

TEST_F(SafetyTest, MessagesNeverLandInAFileWhenStandardStreamsAreClosed) {
  ASSERT_THAT(Run("set -e; afdo_merge -o total a 2>&-; afdo_merge -j1 -o total "
                  "a total <&- >&- 2>&-"),
              Succeeds());
  EXPECT_EQ(Load(Path("total")), Outline("f\n 1: 2"));
  EXPECT_THAT(Run("afdo_merge -o - a >&-"),
              IsRefusedWith("standard output: cannot write"));
}

TEST_F(SafetyTest, TwoFirstStreamsIntoOneTotalLoseNothing) {
  EXPECT_THAT(Run(absl::StrCat("set -e; cp '",
                               Runfile("tools/fuzz/corpus/gcda/stream"), R"(' s
    (sleep 0.3; cat s) | afdo_merge merge-stream -o total &
    afdo_merge merge-stream -o total s; wait $!
    afdo_merge -o expected s s; diff -r expected total)")),
              Succeeds());
}

}  // namespace
}  // namespace afdo
