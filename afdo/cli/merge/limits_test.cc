// What docs/limits.md promises, under a cap on memory and time.

#include <bit>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "afdo/io/codecs.h"
#include "afdo/io/compression.h"
#include "afdo/merge/merge_files.h"
#include "afdo/testing/naive_gcov.h"
#include "afdo/testing/sandbox.h"
#include "afdo/testing/status_matchers.h"

namespace afdo {
namespace {

using ::testing::ContainsRegex;

constexpr uint32_t kFourBillion = 4'000'000'000;

std::string Words(const std::vector<uint32_t>& words) {
  return {reinterpret_cast<const char*>(words.data()), 4 * words.size()};
}

std::string Varints(const std::vector<uint64_t>& numbers) {
  std::string bytes;
  for (uint64_t number : numbers) {
    for (; number >= 128; number >>= 7)
      bytes += static_cast<char>(number | 128);
    bytes += static_cast<char>(number);
  }
  return bytes;
}

std::string Repeat(const std::string& part, size_t times) {
  std::string all = part;
  while (all.size() < part.size() * times) all += all;
  return all.substr(0, part.size() * times);
}

// Up to the number of names, or in version 3 of source files.
std::string GcovHeader(uint32_t version) {
  return Words({0x67636461, version, 0, 0xaa000000, 0});
}

// With names 1 to `names`, and up to the number of functions.
std::string GcovNames(uint32_t version, uint32_t names = 1) {
  std::string bytes = GcovHeader(version) + (version == 3 ? Words({0}) : "") +
                      Words({names + 1});
  for (uint32_t i = 0; i <= names; ++i) {
    std::string name = i == 0 ? "" : absl::StrCat("n", i);
    name.resize(12);
    absl::StrAppend(&bytes, Words({version == 1 ? 3U : 12U}), name,
                    version == 3 ? Words({0xffffffff}) : "");
  }
  return bytes + Words({0xac000000, 0});
}

std::string GcovFunction(uint32_t version, const std::vector<uint32_t>& body,
                         uint32_t names = 1) {
  return GcovNames(version, names) + Words({1, 0, 0}) + Words(body);
}

std::string NestedGcov(uint32_t version, uint32_t depth) {
  return GcovFunction(version, {}) + Repeat(Words({1, 0, 1, 0}), depth) +
         Words({1, 1, 0, 0, 0, 1, 0});
}

std::string NestedText(uint32_t depth) {
  std::string text = "f:1:1\n";
  for (uint32_t i = 1; i <= depth; ++i)
    absl::StrAppend(&text, std::string(i, ' '), "1: f:1\n");
  return text;
}

// With an empty summary, and up to the number of names.
std::string RawHeader() {
  return Varints({0x5350524f463432ff, 103, 0, 0, 0, 0, 0, 0});
}
std::string LlvmNames() { return Varints({1, 'f', 0}); }
std::string NestedLlvmFunction(uint32_t depth) {
  return Varints({0, 0}) + Repeat(Varints({1, 0, 1, 1, 0, 0}), depth) +
         Varints({1, 0, 0});
}

std::string ExtHeader() { return Varints({0x5350524f46343204, 103}); }

enum : uint32_t { kNames = 2, kContexts = 6, kFunctions = 32 };

// A section whose data is one stored zlib block after another.
std::string Packed(absl::string_view plain, uint64_t claimed_size = 0) {
  uint32_t low = 1;
  uint32_t high = 0;
  for (const unsigned char byte : plain) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  std::string zlib = "\x78\x01";
  for (size_t at = 0; at < plain.size(); at += 0xffff) {
    const absl::string_view block = plain.substr(at, 0xffff);
    const auto size = static_cast<uint32_t>(block.size());
    zlib += static_cast<char>(at + size == plain.size());
    absl::StrAppend(&zlib, Words({~size << 16 | size}), block);
  }
  zlib += Words({std::byteswap(high << 16 | low)});
  return Varints({std::max(claimed_size, plain.size()), zlib.size()}) + zlib;
}

std::string ExtBinary(const std::map<uint32_t, std::string>& packed_sections) {
  const auto count = static_cast<uint32_t>(packed_sections.size());
  std::string table = ExtHeader() + Words({count, 0});
  const size_t start = table.size() + 32 * packed_sections.size();
  std::string data;
  for (const auto& [type, section] : packed_sections) {
    table += Words({type, 0, 1, 0, static_cast<uint32_t>(start + data.size()),
                    0, static_cast<uint32_t>(section.size()), 0});
    data += section;
  }
  return table + data;
}

constexpr uint32_t kGcc13 = 0x4233342a;

// Up to the length of the first function's arcs.
std::string GcdaStart() {
  return Words({0x67636461, kGcc13, 1, 2, 0x01000000, 12, 7, 8, 9, 0x01a10000});
}
std::string StreamStart() { return Words({0x6763666e, kGcc13, 6}) + "a.gcda"; }

// Commands in which IN stands for the input.
using Readers = std::vector<const char*>;
Readers ProfileReaders() { return {"afdo_merge -o out IN", "afdo_show IN"}; }
Readers TextReaders() {
  return {"afdo_merge -o out -f IN", "afdo_merge -o out @IN", "afdo_show @IN"};
}

struct Case {
  std::string name;
  std::string bytes;
  std::string message;  // A regular expression.
  Readers readers = ProfileReaders();
};

class LimitsTest : public SandboxTest {
 protected:
  RunResult RunCapped(absl::string_view command, int mebibytes) const {
    return Run(absl::StrCat(
        kSanitized ? "" : absl::StrCat("ulimit -t 20 -v ", mebibytes << 10),
        "\n", command));
  }

  void ExpectRefused(const Case& bad, const char* reader, const char* file,
                     bool piped, int mebibytes) const {
    const std::string command = absl::StrCat(
        piped ? absl::StrCat("cat ", file, " | ") : "", "timeout 120 ",
        absl::StrReplaceAll(reader, {{"IN", piped ? "/dev/stdin" : file}}));
    SCOPED_TRACE(bad.name + ": " + command);
    const RunResult result = RunCapped(command, mebibytes);
    EXPECT_THAT(result.status, ::testing::AnyOf(1, 2));
    EXPECT_THAT(result.err, ContainsRegex("error: .*(" + bad.message + ")"));
    EXPECT_FALSE(Exists("out"));
  }

  // From a file, from a pipe and compressed, in little memory.
  void ExpectAllRefused(const std::vector<Case>& cases) const {
    for (const Case& bad : cases) {
      Write("in", bad.bytes);
      Write("in.gz", Compressed(Compression::kGzip, bad.bytes));
      Write("in.zst", Compressed(Compression::kZstd, bad.bytes));
      for (const char* reader : bad.readers) {
        ExpectRefused(bad, reader, "in", false, 100);
        ExpectRefused(bad, reader, "in", true, 100);
        ExpectRefused(bad, reader, "in.gz", false, 100);
        ExpectRefused(bad, reader, "in.zst", true, 100);
      }
    }
  }

  static std::string Compressed(Compression compression,
                                absl::string_view bytes) {
    StringSink out;
    const std::unique_ptr<ByteSink> sink = Compress(compression, out);
    EXPECT_OK(sink->Write(bytes));
    EXPECT_OK(sink->Finish());
    return out.contents();
  }

  // Merges a file with itself, and expects that many records and samples.
  void ExpectDoubled(const std::string& bytes, size_t records, Count samples) {
    Write("in", bytes);
    ASSERT_THAT(Run("afdo_merge --allow-empty -o sum in in"), Succeeds());
    const Profile profile = Unwrap(ReadProfile(Path("sum"))).profile;
    EXPECT_EQ(profile.functions.at(0).records.size(), records);
    EXPECT_EQ(Saturate(SampleCount(profile)), samples);
  }
};

TEST_F(LimitsTest, RefusesAClaimOfFourBillionEntries) {
  const std::string many = Words({kFourBillion});
  const std::string llvm_many = Varints({kFourBillion});
  const std::string cut = "truncated|4000000000";
  const std::string names = Packed(LlvmNames());
  std::vector<Case> cases = {
      {"gcov summary",
       Words({0x67636461, 3, 0, 0xa8000000}) + std::string(40, '\0') +
           Words({kFourBillion, 0}),
       "a summary of 4000000000 entries"},
      {"raw names", RawHeader() + llvm_many, "name table"},
      {"raw positions",
       RawHeader() + LlvmNames() + Varints({0, 0, 1, kFourBillion}), cut},
      {"raw calls",
       RawHeader() + LlvmNames() + Varints({0, 0, 1, 0, kFourBillion}), cut},
      {"sections", ExtHeader() + Words({kFourBillion, 0}), "section table"},
      {"section size", ExtBinary({{kNames, Packed(LlvmNames(), kFourBillion)}}),
       "claim to expand to 4000000000"},
      {"packed names", ExtBinary({{kNames, Packed(llvm_many)}}), "name table"},
      {"packed contexts",
       ExtBinary({{kNames, names}, {kContexts, Packed(llvm_many)}}),
       "context table"},
      {"packed positions",
       ExtBinary({{kNames, names},
                  {kFunctions, Packed(Varints({0, 0, 1, kFourBillion}))}}),
       "function section"},
      {"gcda counters", GcdaStart() + Words({0x7ffffff8}), cut},
      {"streamed counters", StreamStart() + GcdaStart() + Words({0x7ffffff8}),
       cut},
      {"streamed name", Words({0x6763666e, kGcc13, kFourBillion}), "too long"}};
  for (const uint32_t version : {1, 2, 3}) {
    const auto add = [&](const char* what, const std::string& bytes,
                         const std::string& message) {
      cases.push_back({absl::StrCat("gcov ", version, what), bytes, message});
    };
    add(" names", GcovHeader(version) + many, cut);
    add(" name size", GcovHeader(version) + Words({1, kFourBillion}),
        "the limit is 64 MiB");
    add(" functions", GcovNames(version) + many, cut);
    add(" positions", GcovFunction(version, {1, kFourBillion, 0}), cut);
    add(" calls", GcovFunction(version, {1, 0, kFourBillion}), cut);
    add(" targets", GcovFunction(version, {1, 1, 0, 0, kFourBillion, 1, 0}),
        cut);
  }
  ExpectAllRefused(cases);
}

// Zeros take no room in a file, so they must take none in memory.
TEST_F(LimitsTest, TakesAQuarterOfABillionAbbreviatedCounters) {
  Write("in", GcdaStart() + Words({0x80000008, 0}));
  EXPECT_THAT(
      RunCapped("afdo_merge -o out in in && cmp in out && afdo_show in", 100),
      Succeeds());
}

TEST_F(LimitsTest, RefusesNestingPastTheLimit) {
  constexpr uint32_t kDepth = kMaxInlineDepth + 1;
  const std::string deep = "more than 10000 levels deep";
  ExpectDoubled(NestedGcov(2, kMaxInlineDepth), kMaxInlineDepth + 2, 2);
  Write("self", "@self");
  for (int i = 0; i < 14; ++i)
    Write(absl::StrCat(i), Repeat(absl::StrCat("@", i + 1, "\n"), 10));
  Write("14", "");
  ExpectAllRefused(
      {{"gcov 1", NestedGcov(1, kDepth), deep},
       {"gcov 2", NestedGcov(2, kDepth), deep},
       {"gcov 3", NestedGcov(3, kDepth), deep},
       {"text", NestedText(kDepth), deep},
       {"raw", RawHeader() + LlvmNames() + NestedLlvmFunction(kDepth), deep},
       {"extbinary",
        ExtBinary({{kNames, Packed(LlvmNames())},
                   {kFunctions, Packed(NestedLlvmFunction(kDepth))}}),
        deep},
       {"loop", "@self", "nest more than 16 deep", {"afdo_merge @IN"}},
       {"fan", "@0", "name more than 10000 others", {"afdo_merge @IN"}}});
}

// Each is a sound start, and then 4 GiB of one byte.
TEST_F(LimitsTest, RefusesADecompressionBomb) {
  const std::string bomb = "expands more than 200 times";
  const std::string many = Words({kFourBillion});
  const std::map<char, std::vector<Case>> cases_by_filler = {
      {'\0',
       {{"gcov 1 names", GcovHeader(1) + many, bomb},
        {"gcov 2 positions", GcovFunction(2, {1, kFourBillion, 0}), bomb},
        {"gcov 3 padding",
         GcovFunction(3, {1, 0, 0, 0xae000000, 0, 0, 0xaf000000}), bomb},
        {"raw", RawHeader(), bomb},
        {"extbinary", ExtHeader(), bomb},
        {"gcda", GcdaStart(), bomb},
        {"stream", StreamStart(), bomb}}},
      {'a', {{"text", "f:1:1\n", bomb}, {"list", "a\n", bomb, TextReaders()}}}};
  for (const auto& [filler, cases] : cases_by_filler) {
    for (const Compression compression :
         {Compression::kGzip, Compression::kZstd}) {
      const std::string rest =
          Repeat(Compressed(compression, std::string(4 << 20, filler)), 1024);
      for (const Case& bad : cases) {
        // Sanitized parsers take minutes over so many entries.
        if (kSanitized && bad.name.starts_with("gcov")) continue;
        Write("in", Compressed(compression, bad.bytes) + rest);
        for (const char* reader : bad.readers)
          ExpectRefused(bad, reader, "in", compression == Compression::kZstd,
                        1024);
      }
    }
  }
}

TEST_F(LimitsTest, RunningOutOfMemoryIsAMessage) {
  if (kSanitized) GTEST_SKIP();
  const std::string message = "out of memory";
  const std::vector<Case> endless = {
      {"gcov", GcovHeader(1) + Words({kFourBillion}), message},
      {"raw", RawHeader(), message},
      {"gcda", GcdaStart(), message},
      {"stream", StreamStart(), message},
      {"list", "", message, TextReaders()}};
  for (const Case& bad : endless) {
    Write("in", bad.bytes);
    for (const char* reader : bad.readers)
      ExpectRefused(bad, reader, "in /dev/zero", true, 100);
  }
  // Compressed, or its size would tell that it is not worth a thread.
  Write("a", PackGzip(Gcov("f\n 1: 1"), 1));
  // Each cap leaves another remainder after whole stacks.
  for (const int cap : {100, 102, 104, 106}) {
    EXPECT_THAT(RunCapped("afdo_merge -j 64 -o out $(yes a | head -n 16)", cap),
                Succeeds());
  }
}

TEST_F(LimitsTest, TakesHugeNamesWithAnyBytes) {
  std::string name;
  while (name.size() < 1 << 20)
    name += static_cast<char>(1 + name.size() % 255);
  NaiveProfile profile;
  profile.functions[{name, name}].positions[0] = {1, {{{name + "x", ""}, 1}}};
  Write("in", EncodeGcov(profile));
  ASSERT_THAT(Run("afdo_merge --verbatim -o out in in"), Succeeds());
  EXPECT_TRUE(Load(Path("out")) == NaiveMerge({profile, profile}));
}

TEST_F(LimitsTest, TakesAMillionSiblingsInAnyOrder) {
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
  ExpectDoubled(GcovFunction(2, positions), kCount + 1, 2 * kCount);
  ExpectDoubled(GcovFunction(2, callsites), kCount + 1, 0);
  ExpectDoubled(GcovFunction(2, targets, kCount), kCount + 2, 2);
}

TEST_F(LimitsTest, TakesTwentyThousandInputsWithFewDescriptors) {
  Write("a", Gcov("f\n 1: 1"));
  ASSERT_THAT(Run("yes a | head -n 20000 >list; ulimit -n 256; afdo_merge -j "
                  "1000 -f list -o out"),
              Succeeds());
  EXPECT_EQ(Load(Path("out")), Outline("f\n 1: 20000"));
}

}  // namespace
}  // namespace afdo
