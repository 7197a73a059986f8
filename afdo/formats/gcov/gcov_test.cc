#include <random>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/gcov/local_names.h"
#include "afdo/formats/profile_io.h"
#include "afdo/merge/remap.h"
#include "afdo/testing/naive_gcov.h"
#include "afdo/testing/sandbox.h"
#include "afdo/testing/status_matchers.h"

namespace afdo {
namespace {

using ::testing::StartsWith;

constexpr size_t kTrailerSize = 12 + 8 + 128 * 12;

constexpr absl::string_view kSample = R"(
  main@a.c head=3 time=9
    1: 10 f@b.c:7 g:3
    2.1: f@b.c
      0: 5)";

absl::StatusOr<NaiveProfile> Parse(absl::string_view bytes, FileInfo& info) {
  Profile profile;
  Input input = Input::FromBytes("in", bytes);
  AFDO_RETURN_IF_ERROR(ReadFunctions(
      input, {&profile.symbols, info, [&](Function& function) {
                profile.functions.push_back(function);
                return JoinDuplicateRecords(profile.functions.back());
              }}));
  AFDO_RETURN_IF_ERROR(JoinDuplicateFunctions(profile, 1));
  return ToNaive(profile);
}

absl::StatusOr<NaiveProfile> Parse(absl::string_view bytes) {
  FileInfo info;
  return Parse(bytes, info);
}

absl::StatusOr<std::string> Encode(const NaiveProfile& naive, Format format) {
  Profile profile = ToProfile(naive);
  StringSink sink;
  AFDO_RETURN_IF_ERROR(WriteProfile(profile, {format}, sink).status());
  return sink.contents();
}

std::vector<GcovStyle> AllLayouts() {
  std::vector<GcovStyle> styles;
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    for (const Format format : {Format::kGcovLegacy, Format::kGcov1,
                                Format::kGcov2, Format::kGcov3}) {
      styles.push_back({format, order});
    }
    styles.push_back(
        {Format::kGcov3, order, /*summary=*/true, /*timestamps=*/false});
    styles.push_back(
        {Format::kGcov3, order, /*summary=*/false, /*timestamps=*/false});
  }
  return styles;
}

TEST(GcovReader, ReadsEveryLayoutInEitherByteOrder) {
  for (int seed = 1; seed <= 300; ++seed) {
    for (GcovStyle style : AllLayouts()) {
      std::mt19937_64 random(seed);
      NaiveProfile profile = RandomProfile(random, HasFiles(style.format));
      for (auto& [symbol, body] : profile.functions) {
        // Small timestamps look like name indices, and empty bodies like both.
        body.timestamp = !style.timestamps ? 0
                         : seed % 2 != 0   ? body.timestamp
                                           : body.timestamp % 3;
        if (seed % 5 == 0)
          body = {.head_count = body.head_count % 3,
                  .timestamp = body.timestamp};
      }
      style.shuffle = seed;
      style.with_trailer = seed % 3 != 0;
      ASSERT_EQ(Unwrap(Parse(EncodeGcov(profile, style))), profile)
          << "seed " << seed;
    }
  }
}

using GcovFileTest = SandboxTest;

TEST_F(GcovFileTest, TellsTheLayoutsOfVersion3ApartAfterAHugeFirstFunction) {
  NaiveProfile profile = Outline("z\n 1: 1");
  for (uint32_t line = 0; line < 30'000; ++line)
    profile.functions[{"a", ""}].positions[MakeLocation(line, 0)];
  for (const bool timestamps : {true, false}) {
    EXPECT_TRUE(
        Load(Write("in", EncodeGcov(profile, {.timestamps = timestamps}))) ==
        profile);
  }
}

TEST(GcovReader, RefusesEveryTruncationInsideASection) {
  for (const GcovStyle& style : AllLayouts()) {
    const NaiveProfile profile =
        Outline(absl::StrCat(kSample, "\n  other\n    1: 1"));
    const std::string bytes = EncodeGcov(
        HasFiles(style.format) ? profile : WithoutFiles(profile), style);
    const size_t functions_end = bytes.size() - kTrailerSize;
    for (size_t size = 0; size < bytes.size(); ++size) {
      const absl::Status status = Parse(bytes.substr(0, size)).status();
      if (size == functions_end || size == functions_end + 12) {
        EXPECT_OK(status);
      } else {
        ASSERT_THAT(std::string(status.message()), StartsWith("in: byte "))
            << size;
      }
    }
  }
}

TEST(GcovReader, AcceptsADamagedFileOnlyIfItCanBeWrittenAgain) {
  int refused = 0;
  for (int seed = 0; seed < 3000; ++seed) {
    std::mt19937_64 random(seed);
    std::string bytes =
        EncodeGcov(RandomProfile(random, true), {.with_trailer = false});
    bytes[random() % bytes.size()] = static_cast<char>(random());
    const absl::StatusOr<NaiveProfile> profile = Parse(bytes);
    if (profile.ok()) {
      ASSERT_EQ(Unwrap(Parse(Unwrap(Encode(*profile, Format::kGcov3)))),
                NaiveMerge({*profile}))
          << seed;
    } else {
      ASSERT_THAT(std::string(profile.status().message()),
                  StartsWith("in: byte "))
          << seed;
      ++refused;
    }
  }
  EXPECT_GT(refused, 500);
}

TEST(GcovReader, NamesThePlaceAndTheCause) {
  const std::string bytes = Gcov("f\n 1: 5 f:2", Format::kGcov2);
  const auto with_word = [&](size_t offset, uint32_t word) {
    return Parse(std::string(bytes).replace(
        offset, 4, reinterpret_cast<const char*>(&word), 4));
  };
  EXPECT_THAT(with_word(4, 4),
              FailsWith("byte 4: gcov version 4 is a proposal"));
  EXPECT_THAT(with_word(4, 9), FailsWith("byte 4: unknown gcov version 0x9"));
  EXPECT_THAT(with_word(4, 0x4232322a), FailsWith("instrumented .gcda"));
  EXPECT_THAT(
      with_word(12, 1),
      FailsWith("byte 12: found tag 0x00000001 where the name section"));
  EXPECT_THAT(with_word(20, ~0U),
              FailsWith("byte 20: truncated or damaged: 4294967295 names"));
  EXPECT_THAT(with_word(29, ~0U),
              FailsWith("byte 29: a string of 4294967295 bytes"));
  EXPECT_THAT(with_word(29, 1),
              FailsWith("byte 29: a string does not end in a NUL"));
  EXPECT_THAT(with_word(43, ~0U),
              FailsWith("byte 43: truncated or damaged: 4294967295 functions"));
  EXPECT_THAT(with_word(55, 2),
              FailsWith("byte 55: name index 2 is out of range"));
  EXPECT_THAT(with_word(83, 6), FailsWith("byte 83: histogram kind 6"));
  EXPECT_THAT(with_word(91, 1), FailsWith("byte 87: name index 4294967297"));
  EXPECT_THAT(with_word(111, 1), FailsWith("byte 111: this is a LIPO profile"));
  EXPECT_THAT(Parse(bytes + bytes), FailsWith("unexpected data after the end"));
  EXPECT_OK(Parse(bytes + std::string(4, '\0')));
}

TEST(GcovReader, SaysWhatAWrongFileIs) {
  EXPECT_THAT(Parse(""), FailsWith("the file is empty"));
  EXPECT_THAT(Parse(std::string("oncg*22B\0", 9)), FailsWith(".gcno file"));
  EXPECT_THAT(Parse("PERFILE2h"), FailsWith("this is a recording"));
  EXPECT_THAT(Parse("\177ELF\2\1"), FailsWith("ELF program"));
}

TEST(GcovReader, UndoesOnlyOurOwnLocalSuffixes) {
  // Released files hold this number.
  ASSERT_EQ(LocalSuffix("src/a.c", 0), ".lto_priv.276828875");
  const std::string suffix = LocalSuffix("a.c", 0);
  EXPECT_EQ(
      Unwrap(Parse(Gcov(absl::StrCat("f", suffix, "@x/a.c\ng", suffix,
                                     "@b.c\nh.lto_priv.0@a.c")))),
      Outline(absl::StrCat("f@x/a.c\ng", suffix, "@b.c\nh.lto_priv.0@a.c")));
}

TEST(GcovWriter, WritesTheSameNamesAndFunctionsAsAPlainEncoder) {
  constexpr size_t kSummaryEnd = 12 + 4 + 6 * 8;
  for (int seed = 0; seed < 200; ++seed) {
    std::mt19937_64 random(seed);
    const auto format = static_cast<Format>(seed % 4);
    const NaiveProfile profile = RandomProfile(random, HasFiles(format));
    const std::string ours = Unwrap(Encode(profile, format));
    const std::string plain = EncodeGcov(profile, {format});
    const auto middle = [&](const std::string& bytes, size_t entries) {
      const size_t start = HasFiles(format) ? kSummaryEnd + 20 * entries : 0;
      return bytes.substr(start, bytes.size() - start - 128 * 12);
    };
    ASSERT_EQ(middle(ours, 16), middle(plain, 0)) << seed;
  }
}

TEST(GcovWriter, StoresTheSummaryAndTheWorkingSet) {
  const NaiveProfile profile =
      Outline("f head=7\n 1: 1024 g:5000\n 2: 0\n 3: g\n  1: 256");
  const std::string bytes = Unwrap(Encode(profile, Format::kGcov3));
  FileInfo info;
  ASSERT_OK(Parse(bytes, info));
  EXPECT_THAT(*info.stored_summary,
              ::testing::FieldsAre(1280, 1024, 7, 3, 1, ::testing::SizeIs(16)));
  EXPECT_EQ(info.stored_summary->entries[8], (SummaryEntry{800000, {1024, 1}}));
  EXPECT_EQ(info.stored_summary->entries[9], (SummaryEntry{900000, {256, 2}}));
  EXPECT_EQ(bytes.substr(bytes.size() - 12),
            std::string("\2\0\0\0\0\1\0\0\0\0\0\0", 12));
}

TEST(GcovWriter, RefusesWhatTheFormatCannotHold) {
  EXPECT_THAT(Encode(Outline("f@a.c"), Format::kGcov2),
              FailsWith("cannot hold the symbol f (a.c)"));
  EXPECT_THAT(Encode(Outline("f\n 1.65536: 1"), Format::kGcov2),
              FailsWith("above 65535"));
}

}  // namespace
}  // namespace afdo
