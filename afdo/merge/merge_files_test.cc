#include "afdo/merge/merge_files.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "absl/strings/str_cat.h"
#include "afdo/formats/profile_io.h"
#include "afdo/merge/remap.h"
#include "afdo/testing/naive_gcov.h"
#include "afdo/testing/sandbox.h"
#include "afdo/testing/status_matchers.h"

namespace afdo {
namespace {

Weight W(absl::string_view text) { return Unwrap(Weight::Parse(text)); }

class MergeTest : public SandboxTest {
 protected:
  MergeInput Add(absl::string_view bytes, Weight weight = {}) {
    return {.path = Write(absl::StrCat(files_++), bytes), .weight = weight};
  }
  MergeInput Sampled(Count count, absl::string_view weight,
                     absl::string_view name = "f") {
    return Add(Gcov(absl::StrCat(name, "\n 1: ", count)), W(weight));
  }
  static NaiveProfile Merge(const std::vector<MergeInput>& inputs,
                            const MergeOptions& options = {}) {
    return ToNaive(Unwrap(MergeFiles(inputs, options)).profile);
  }
  static std::string MergeToBytes(const std::vector<MergeInput>& inputs,
                                  int jobs) {
    MergedProfile merged = Unwrap(MergeFiles(inputs, {.jobs = jobs}));
    StringSink sink;
    EXPECT_OK(WriteProfile(merged.profile, {.jobs = jobs}, sink));
    return sink.contents();
  }

 private:
  int files_ = 0;
};

TEST_F(MergeTest, FollowsTheRules) {
  EXPECT_EQ(Merge({Add(Gcov(R"(
    f@a.c head=1 time=9
      1: 10 t:700
      2: 0
      3: 4
      3: g
        1: 1
    f@b.c head=2 time=0)")),
                   Add(Gcov(R"(
    f@a.c head=5 time=4
      1: 20 t:200 t@a.c:1
      3: g
        1: 2
      3: h
    f@b.c time=8)"))}),
            Outline(R"(
    f@a.c head=6 time=4
      1: 30 t:900 t@a.c:1
      2: 0
      3: 4
      3: g
        1: 3
      3: h
    f@b.c head=2 time=8)"));
}

TEST_F(MergeTest, EqualsTheNaiveMergeInAnyOrderGroupingAndThreads) {
  for (int seed = 1; seed <= 60; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937_64 random(seed);
    NaiveProfile expected;
    std::vector<MergeInput> inputs;
    for (size_t n = 2 + random() % 6; n > 0; --n) {
      const auto format = static_cast<Format>(random() % 4);
      const NaiveProfile profile = RandomProfile(random, HasFiles(format));
      const Weight weight = {seed % 2 != 0 ? 1 : 1 + random() % 9};
      NaiveAdd(profile, expected, weight.whole);
      inputs.push_back(
          Add(EncodeGcov(profile, {.format = format, .shuffle = random()}),
              weight));
    }
    const std::string bytes = MergeToBytes(inputs, 1);
    ASSERT_EQ(Load(Add(bytes).path), expected);

    std::ranges::shuffle(inputs, random);
    ASSERT_EQ(MergeToBytes(inputs, 4), bytes);
    while (inputs.size() > 1) {
      const MergeInput both =
          Add(MergeToBytes({inputs.end() - 2, inputs.end()}, 2));
      inputs.resize(inputs.size() - 2);
      inputs.insert(inputs.begin() + random() % (inputs.size() + 1), both);
    }
    ASSERT_EQ(MergeToBytes(inputs, 1), bytes);
  }
}

// Large enough for several batches, wide indices and contended locks.
TEST_F(MergeTest, ThreadsAgreeOnLargeInputs) {
  std::mt19937_64 random(1);
  NaiveProfile expected;
  std::vector<MergeInput> inputs;
  for (int i = 0; i < 4; ++i) {
    NaiveProfile profile;
    for (int n = 0; n < 20'000; ++n)
      profile.functions[{"giant", ""}]
          .positions[MakeLocation(random() % 60'000, n % 9)] = {1};
    for (int n = 0; n < 4000; ++n) {
      profile.functions[{absl::StrCat("f", random() % 6000), ""}]
          .positions[random() % 9] = {random() % 1000};
    }
    NaiveAdd(profile, expected);
    inputs.push_back(Add(EncodeGcov(profile, {.shuffle = random()})));
  }
  const std::string bytes = MergeToBytes(inputs, 4);
  EXPECT_TRUE(bytes == MergeToBytes(inputs, 1));
  EXPECT_TRUE(Load(Add(bytes).path) == expected);
}

TEST_F(MergeTest, JoinsDuplicatesInsideOneInput) {
  std::string bytes = Gcov(
      "f1 head=1\n 1: 2 f1:3 f2:4\n 2: f1\n  1: 5\n 2: f2\n  1: 6\nf2 head=7\n "
      "1: 8");
  bytes.replace(bytes.find("f2"), 2, "f1");
  EXPECT_EQ(Merge({Add(bytes)}),
            Outline("f1 head=8\n 1: 10 f1:7\n 2: f1\n  1: 11"));
}

TEST_F(MergeTest, AFunctionInlinedIntoItselfAtItsStartStaysInlined) {
  const std::string bytes = Gcov("f\n 0: f\n  0: f\n   0: 1");
  EXPECT_EQ(Merge({Add(bytes), Add(bytes)}),
            Outline("f\n 0: f\n  0: f\n   0: 2"));
}

TEST_F(MergeTest, RoundsOnce) {
  EXPECT_EQ(Merge(std::vector(1000, Add(Gcov("f head=3\n 1: 3 g:3\n 2: 0"),
                                        W("0.001"))),
                  {.jobs = 4}),
            Outline("f head=3\n 1: 3 g:3\n 2: 0"));
  EXPECT_EQ(Merge({Sampled(1, "1e-300")}), Outline("f\n 1: 1"));
  EXPECT_EQ(Merge({Sampled(1, "9007199254740993")}),
            Outline("f\n 1: 9007199254740993"));
  EXPECT_EQ(Merge({Sampled(kMaxCount - 1, "0.5")}),
            Outline(absl::StrCat("f\n 1: ", kMaxGccCount)));
  EXPECT_EQ(Merge({Sampled(kMaxGccCount, "2.5"), Sampled(9, "1")}),
            Outline(absl::StrCat("f\n 1: ", kMaxCount)));
}

TEST_F(MergeTest, FractionalWeightsAreAccurateAndOrderless) {
  for (int seed = 0; seed < 30; ++seed) {
    std::mt19937_64 random(seed);
    std::vector<MergeInput> inputs;
    long double exact = 0;
    for (int i = 0; i < 6; ++i) {
      const Count count = random() >> (20 + random() % 44);
      inputs.push_back(Sampled(
          count, absl::StrCat(random() % 1000 + 1, "e-", random() % 7)));
      exact +=
          static_cast<long double>(count) * inputs.back().weight.ToDouble();
    }
    const Count sum =
        Merge(inputs).functions.begin()->second.positions.begin()->second.count;
    EXPECT_LE(std::abs(sum - exact), 1 + exact * 1e-12) << seed;
    const std::string bytes = MergeToBytes(inputs, 1);
    std::ranges::shuffle(inputs, random);
    EXPECT_EQ(MergeToBytes(inputs, 3), bytes) << seed;
  }
}

TEST_F(MergeTest, NormalizingGivesEachArgumentItsShareByScalingUp) {
  Write("d/a.gcov", Gcov("a\n 1: 10"));
  Write("d/b.gcov", Gcov("b\n 1: 20"));
  EXPECT_EQ(Merge({{.path = Path("d"), .weight = {75}},
                   Sampled(1000, "25", "c"),
                   Sampled(1, "0", "unused")},
                  {.jobs = 2, .normalize = true}),
            Outline("a\n 1: 1000\nb\n 1: 2000\nc\n 1: 1000"));
}

TEST_F(MergeTest, NormalizingAgesFilesButKeepsADirectorysShare) {
  Write("d/2001-01-01.gcov", Gcov("a\n 1: 10"));
  Write("d/2001-01-02.gcov", Gcov("b\n 1: 10"));
  const std::vector<MergeInput> inputs = {
      {Path("d")},
      {Write("2001-01-02", Gcov("c\n 1: 300"))},
      {Write("2001-01-03", Gcov("e\n 1: 3"))}};
  for (int again = 0; again < 2; ++again) {
    EXPECT_EQ(
        Merge(inputs, {.ageing = {.half_life_days = 1}, .normalize = true}),
        Outline("a\n 1: 100\nb\n 1: 200\nc\n 1: 150\ne\n 1: 300"));
  }
}

TEST_F(MergeTest, ASkippedInputAddsNothingWhereverItsDamageIs) {
  const std::string bytes = Gcov("f\n 1: 5\ng\n 1: 5");
  const MergeInput good = Add(Gcov("f\n 1: 1", Format::kGcov1));
  for (size_t cut : {1, 100, 1560, 1600}) {
    std::vector inputs = {good, Add(bytes.substr(0, bytes.size() - cut))};
    EXPECT_THAT(MergeFiles(inputs), FailsWith("truncated"));
    const MergedProfile merged = Unwrap(
        MergeFiles(inputs, {.jobs = 2, .failure_mode = FailureMode::kAll}));
    EXPECT_EQ(ToNaive(merged.profile), Outline("f\n 1: 1"));
    EXPECT_EQ(merged.format, Format::kGcov1);
  }
}

TEST_F(MergeTest, OnlyWarnModeAcceptsThatAllInputsAreBad) {
  std::vector inputs = {Add("")};
  EXPECT_THAT(MergeFiles(inputs, {.failure_mode = FailureMode::kAll}),
              FailsWith("no input could be read"));
  EXPECT_EQ(Merge({Add("")}, {.failure_mode = FailureMode::kNever}),
            NaiveProfile());
}

TEST(AddProfile, MergesProfilesInMemory) {
  std::mt19937_64 random(1);
  NaiveProfile expected = RandomProfile(random, true);
  Profile sum = ToProfile(expected);
  for (int i = 0; i < 20; ++i) {
    const NaiveProfile other = RandomProfile(random, true);
    NaiveAdd(other, expected, 3, kMaxCount);
    ASSERT_OK(AddProfile(ToProfile(other), {3}, sum));
  }
  EXPECT_EQ(ToNaive(sum), expected);
}

TEST(AddProfile, ASeriesOfCallsRoundsOnce) {
  const Profile one = ToProfile(Outline("f head=3\n 1: 3 g:7\n 2: 0"));
  Profile sum = ToProfile(Outline("h\n 1: 1"));
  for (int i = 0; i < 1000; ++i) ASSERT_OK(AddProfile(one, W("0.001"), sum));
  EXPECT_EQ(ToNaive(sum), Outline("f head=3\n 1: 3 g:7\n 2: 0\nh\n 1: 1"));
}

TEST_F(MergeTest, AddProfileRefusesWhatAMergeWouldAndAddsNothing) {
  const auto read = [&](absl::string_view bytes) {
    return Unwrap(ReadProfile(Add(bytes).path)).profile;
  };
  Profile sum = read("f:5:0\n 1: 5\n !CFGChecksum: 1\n");
  const NaiveProfile before = ToNaive(sum);
  EXPECT_THAT(AddProfile(read(Gcov("f\n 1: 1")), {}, sum),
              FailsWith("is for GCC"));
  EXPECT_THAT(AddProfile(read("f:1:0\n 1: 1\n"), {}, sum),
              FailsWith("is probe-based"));
  EXPECT_THAT(AddProfile(read("f:1:0\n 1: 1\n !CFGChecksum: 2\n"), {}, sum),
              FailsWith("checksums 1 and 2"));
  EXPECT_EQ(ToNaive(sum), before);
}

}  // namespace
}  // namespace afdo
