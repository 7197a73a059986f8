// Inputs that are large enough to be cut into pieces, and shared by threads.

#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/profile_io.h"
#include "afdo/formats/relay.h"
#include "afdo/merge/merge_files.h"
#include "afdo/testing/naive_profile.h"
#include "afdo/testing/sandbox.h"
#include "afdo/testing/status_matchers.h"

namespace afdo {
namespace {

std::string Encoded(Profile profile, Format format, int jobs = 1) {
  StringSink sink;
  EXPECT_OK(WriteProfile(profile, {format, jobs}, sink));
  return sink.contents();
}

// `count` functions of four lines of text.
std::string TextOf(int count, absl::string_view prefix = "f") {
  std::string text;
  for (int i = 0; i < count; ++i)
    absl::StrAppend(&text, prefix, i, ":30:1\n 1: 10 target", i % 7,
                    ":3\n 2: g:20\n  1: 20\n");
  return text;
}

class LargeInputTest : public SandboxTest {
 protected:
  absl::StatusOr<MergedProfile> Merge(const std::vector<std::string>& files,
                                      int jobs) {
    std::vector<MergeInput> inputs(files.size());
    for (size_t i = 0; i < files.size(); ++i)
      inputs[i].path = Write(absl::StrCat(i), files[i]);
    return MergeFiles(inputs, {.jobs = jobs});
  }
};

TEST_F(LargeInputTest, PiecesAddUpAsTheWholeInEveryFormat) {
  NaiveProfile large;
  for (uint32_t n = 0; n < 60'000; ++n)
    large.functions[{absl::StrCat("function", n % 2500), ""}]
        .positions[MakeLocation(n / 2500, 0)] = {n};
  for (const Format format : {Format::kGcov2, Format::kLlvmText,
                              Format::kLlvmBinary, Format::kLlvmExtBinary}) {
    const std::string bytes = Encoded(ToProfile(large), format);
    ASSERT_GT(bytes.size(), 2 * Input::kPieceSize);
    EXPECT_TRUE(ToNaive(Unwrap(Merge({bytes}, 4)).profile) == large)
        << FormatName(format);
  }
}

// A tree in which cuts fall at any depth, and between call targets.
void Grow(NaiveBody& body, int depth, std::mt19937_64& random, int& records) {
  for (uint32_t line = 0; records > 0 && (depth == 0 || random() % 5 != 0);
       ++line) {
    const Location at = MakeLocation(line, random() % 2);
    const NaiveSymbol callee = {absl::StrCat("g", random() % 3), ""};
    --records;
    if (depth < 30 && random() % 3 == 0) {
      Grow(body.inlined[{at, callee}], depth + 1, random, records);
    } else {
      body.positions[at].count = random() % 100;
      if (random() % 4 == 0) body.positions[at].targets[callee] = 1 + line;
    }
  }
}

NaiveProfile Giant(uint64_t seed, int records) {
  std::mt19937_64 random(seed);
  NaiveProfile profile;
  NaiveBody& body = profile.functions[{"giant", ""}];
  body.head_count = seed;
  Grow(body, 0, random, records);
  return profile;
}

TEST_F(LargeInputTest, AGiantFunctionIsReadAndWrittenInParts) {
  const std::vector<NaiveProfile> giants = {Giant(1, 60'000), Giant(2, 50'000),
                                            Giant(1, 30'000)};
  std::vector<std::string> files(giants.size());
  for (size_t i = 0; i < files.size(); ++i)
    files[i] = Encoded(ToProfile(giants[i]), Format::kGcov3);
  MergedProfile merged = Unwrap(Merge(files, 2));
  const std::string bytes =
      Encoded(std::move(merged.profile), Format::kGcov3, 3);
  EXPECT_TRUE(Load(Write("sum", bytes)) == NaiveMerge(giants));

  // Nothing but its counts tells of the parts.
  InputSet inputs =
      Unwrap(FindInputs({{.path = Path("0")}}, {}, Kind::kSampled));
  ASSERT_OK(MergeSources(inputs, {}, {}));
  EXPECT_EQ(inputs.reports[0].functions, 1);
}

TEST(LargeProfile, IsWholeAfterAWriteThatFailsAnywhere) {
  struct FullDisk : ByteSink {
    absl::Status Write(absl::string_view bytes) override {
      if (bytes.size() > room) return absl::ResourceExhaustedError("full");
      room -= bytes.size();
      return absl::OkStatus();
    }
    size_t room = 0;
  };
  NaiveProfile naive = Giant(1, 20'000);
  for (int i = 0; i < 30; ++i) {
    naive.functions[{absl::StrCat(i % 2 == 0 ? "f" : "h", i), ""}] =
        Giant(i, 1000).functions.begin()->second;
  }
  const std::string bytes = Encoded(ToProfile(naive), Format::kGcov2);
  for (const int jobs : {1, 3}) {
    for (const size_t room : {size_t{0}, bytes.size() / 2}) {
      Profile profile = ToProfile(naive);
      FullDisk disk;
      disk.room = room;
      EXPECT_THAT(WriteProfile(profile, {Format::kGcov2, jobs}, disk),
                  FailsWith("full"));
      EXPECT_TRUE(Encoded(std::move(profile), Format::kGcov2, jobs) == bytes)
          << jobs << " " << room;
    }
  }
}

TEST_F(LargeInputTest, TheFirstWrongLineOfTextIsNamed) {
  const std::string good = TextOf(10'000);
  for (const char* line_end : {"\n", "\r\n", "\r"}) {
    const std::string text =
        absl::StrReplaceAll(absl::StrCat(good, " 3 4\n", good, "wrong\n", good),
                            {{"\n", line_end}});
    EXPECT_THAT(Merge({text}, 4), FailsWith("0:40001: expected LINE"));
  }
  EXPECT_THAT(Merge({absl::StrCat(good, "[a:1 @ b]:1:0\n 1: 1\n", good)}, 4),
              FailsWith("0:40001: context-sensitive and flat"));
  EXPECT_THAT(
      Merge({absl::StrCat(good, "p:1:0\n 1: 1\n !CFGChecksum: 5\n", good)}, 4),
      FailsWith("0:40001: probe-based and line-based"));
}

TEST_F(LargeInputTest, WhatOneLineOfTextShowsHoldsForTheProfile) {
  const std::string text =
      absl::StrCat(TextOf(10'000), "late:1:0\n 1: 1\n !Attributes: 2\n",
                   TextOf(10'000, "h"));
  EXPECT_TRUE(Unwrap(Merge({text}, 4)).profile.llvm.pre_inlined);
}

TEST_F(LargeInputTest, AFunctionOfTextMayBeLongerThanAPiece) {
  const std::string comments(5 << 20, '#');
  const std::string text =
      absl::StrCat(comments, "\n", TextOf(2000), "long:3:0\n 1: g:3\n",
                   comments, "\n  1: 3\n", TextOf(2000, "h"));
  const NaiveProfile read = ToNaive(Unwrap(Merge({text}, 4)).profile);
  EXPECT_EQ(read.functions.size(), 4001);
  EXPECT_EQ((NaiveProfile{{{{"long", ""}, read.functions.at({"long", ""})}}}),
            Outline("long total=3\n 1: g total=3\n  1: 3"));
}

TEST(Relay, GivesTheErrorOfTheEarliestFunction) {
  Function function = {.records =
                           RawVector<Record>(500, Record::Body(0, 0, 0))};
  const auto read = [&](AddFunction add) {
    for (function.head_count = 0; function.head_count < 1000;
         ++function.head_count)
      AFDO_RETURN_IF_ERROR(add(function));
    return absl::DataLossError("the end");
  };
  for (const Count first_bad : {0, 990, 1000}) {
    const auto add = [&](Function& added) {
      return added.head_count < first_bad
                 ? absl::OkStatus()
                 : absl::UnknownError(
                       absl::StrCat("function ", added.head_count, "."));
    };
    EXPECT_THAT(Relay(3, read, add),
                FailsWith(first_bad == 1000
                              ? "the end"
                              : absl::StrCat("function ", first_bad, ".")));
  }
}

}  // namespace
}  // namespace afdo
