#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "afdo/formats/llvm/hashed_names.h"
#include "afdo/formats/llvm/llvm_layout.h"
#include "afdo/formats/llvm/varint.h"
#include "afdo/formats/profile_io.h"
#include "afdo/merge/merge_files.h"
#include "afdo/testing/naive_profile.h"
#include "afdo/testing/sandbox.h"
#include "afdo/testing/status_matchers.h"
#include "gcov_model/llvm_names.h"

namespace afdo {
namespace {

using namespace std::string_literals;  // NOLINT(google-build-using-namespace)
using ::testing::ElementsAre;
using ::testing::StartsWith;

constexpr WriteOptions kText = {Format::kLlvmText};
constexpr WriteOptions kRaw = {Format::kLlvmBinary};
constexpr WriteOptions kExt = {Format::kLlvmExtBinary};
constexpr WriteOptions kPacked = {.format = Format::kLlvmExtBinary,
                                  .compress_sections = true};
constexpr WriteOptions kHashed = {.format = Format::kLlvmExtBinary,
                                  .hash_names = true};

constexpr WriteOptions kSplit = {.format = Format::kLlvmExtBinary,
                                 .split_layout = true};

constexpr char kLines[] =
    "main:300:7\n 1: 100\n 2.3: 150 g:90 f:60\n 4: f:50\n  1: 20\n  2: g:30\n"
    "   0: 30\n 5: g:0\nf:9:1\n 0: 9\n";

// Where an extbinary file has a field of a section's table entry.
enum Field { kType, kFlags, kOffset, kSize };
enum Entry { kSummary, kNames, kContexts, kOffsets, kFunctions, kSymbolList };
char* FieldOf(std::string& file, int entry, Field field) {
  return &file[18 + 32 * entry + 8 * field];
}

// Builds an extbinary file without the real writer.
struct RawSection {
  uint64_t type;
  uint64_t flags;
  std::string bytes;
};
std::string ExtBinary(const std::vector<RawSection>& sections) {
  std::string file = "\x84\xe4\xd0\xb1\xf4\xc9\x94\xa8\x53\x67";
  std::string contents;
  llvm::AppendFixed64(file, sections.size());
  for (const RawSection& section : sections) {
    for (const uint64_t field :
         {section.type, section.flags,
          18 + 32 * sections.size() + contents.size(), section.bytes.size()}) {
      llvm::AppendFixed64(file, field);
    }
    contents += section.bytes;
  }
  return file + contents;
}

absl::Status Check(absl::string_view bytes) {
  Input input = Input::FromBytes("in", bytes);
  FileInfo info;
  return ReadFunctions(
      input, {nullptr, info, [](Function&) { return absl::OkStatus(); }});
}

absl::StatusOr<std::string> Encode(Profile profile, WriteOptions options) {
  StringSink sink;
  absl::Status status = WriteProfile(profile, options, sink).status();
  if (!status.ok()) return status;
  return sink.contents();
}

class LlvmTest : public SandboxTest {
 protected:
  absl::StatusOr<MergedProfile> Parse(absl::string_view bytes) const {
    return ReadProfile(Write("in", bytes));
  }
  std::string Recode(absl::string_view bytes, WriteOptions options) const {
    return Unwrap(Encode(Unwrap(Parse(bytes)).profile, options));
  }
  static std::string Sample(absl::string_view name) {
    return Unwrap(ReadFile(Runfile(absl::StrCat("testdata/llvm/", name))));
  }
  std::vector<std::string> BinarySamples() const {
    return {Recode(kLines, kRaw),
            Recode(kLines, kHashed),
            Recode(kLines, kSplit),
            Sample("vtables.afdo"),
            Recode(Sample("probes.txt"), kExt),
            Recode(Sample("contexts.txt"), kExt),
            Recode(Sample("contexts.txt"), kPacked)};
  }
};

TEST(LlvmNames, TellHashesAndContextsFromNames) {
  EXPECT_EQ(HashOfName("main"), 15822663052811949562U);
  EXPECT_EQ(SpelledHash("15822663052811949562"), HashOfName("main"));
  for (const char* name : {"", "main", "3d", "007", "18446744073709551616"}) {
    EXPECT_FALSE(IsHashedName(name)) << name;
  }
  EXPECT_THAT(FramesOf("[a::b:3.1 @ c::d]"),
              ElementsAre(Frame{"a::b", MakeLocation(3, 1)}, Frame{"c::d"}));
  EXPECT_EQ(LeafName("[main:3 @ f]"), "f");
  EXPECT_EQ(LeafName("[main:1.2.3 @ f]"), "[main:1.2.3 @ f]");
  EXPECT_EQ(LeafName("-[View draw:]"), "-[View draw:]");
}

TEST_F(LlvmTest, ReadsText) {
  EXPECT_EQ(ToNaive(Unwrap(Parse(kLines)).profile), Outline(R"(
      main head=7 total=300
        1: 100
        2.3: 150 f:60 g:90
        4: f total=50
          1: 20
          2: g total=30
            0: 30
        5: g
      f head=1 total=9
        0: 9)"));
}

TEST_F(LlvmTest, ReadsTextAsPeopleSaveIt) {
  const auto replaced = [](absl::string_view from, absl::string_view to) {
    return absl::StrReplaceAll(kLines, {{from, to}});
  };
  for (const std::string& text :
       {replaced("\n", "\r\n"), replaced("\n", "\r"), replaced("\n", " \t\n"),
        replaced("\n", "\n\n  \n"), replaced("\n", "\n# a\n\t # b:1:1\n"),
        replaced(" ", "    "), replaced(": ", ":\t"), replaced("2.3: ", "2.3:"),
        replaced("f:9:1\n", "f:9:1\n !Flat\n"), "\xef\xbb\xbf"s + kLines,
        "#" + std::string(200'000, 'x') + "\n" + kLines,
        replaced(" 0: 9\n", " 0: 9"),
        replaced("f:9:1\n 0: 9", "f:4:1\n 0: 4\nf:5:0\n 0: 2\n 0: 3")}) {
    EXPECT_EQ(Recode(text, kText), kLines) << text.substr(0, 200);
  }
}

TEST_F(LlvmTest, NamesMayHoldColonsAndSpaces) {
  const std::string text =
      "ns::f(int, char):5:1\n 1: 3 -[A b:c:]:2 x::y:1:1\n 2: operator new:2\n";
  const Profile profile = Unwrap(Parse(text)).profile;
  std::vector<absl::string_view> names(profile.symbols.size());
  for (SymbolId id = 0; id < profile.symbols.size(); ++id) {
    names[id] = profile.symbols.name(id);
  }
  EXPECT_THAT(names, ElementsAre("-[A b:c:]", "ns::f(int, char)",
                                 "operator new", "x::y:1"));
  EXPECT_EQ(Recode(text, kText), text);
}

TEST_F(LlvmTest, AFramesLineMayBeNegativeOrMissing) {
  const std::string text =
      "[main:-3 @ a::f @ g:-1.2 @ h]:2:1\n"
      "[main:4294967293 @ a::f: @ g:4294967295.2 @ h:-1]:3:1\n";
  const std::string sum = "[main:-3 @ a::f:0 @ g:-1.2 @ h]:5:2\n";
  EXPECT_EQ(Recode(text, kText), sum);
  EXPECT_EQ(Recode(Recode(text, kExt), kText), sum);
}

TEST_F(LlvmTest, TextErrorsGiveTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"hello\n", "in:1: not a profile in any known format"},
      {"# only this\n\n", "only comments and blank lines"},
      {"\n 1: 2\n", "in:2: not a profile"},
      {"f:1:1\n# c\n1: 2\n", "in:3: expected NAME:TOTAL:HEAD"},
      {"f:1:1\n x: 2\n", "in:2: expected LINE"},
      {"f:1:1\n 1.4294967296: 2\n", "in:2: expected LINE"},
      {"f:1:1\n 65536: 2\n", "in:2: expected a line offset up to 65535"},
      {"f:1:1\n 1: 18446744073709551616\n", "in:2: expected a 64-bit COUNT"},
      {"f:1:1\n 1: -2\n", "in:2: expected a 64-bit COUNT"},
      {"f:1:1\n 1: 2 g\n", "in:2: expected call targets"},
      {"f:1:1\n 1: 2 g:1\th:1\n", "in:2: expected call targets"},
      {"f:1:1\n\t1: 2\n", "in:2: a tab"},
      {"f:1:1\n !Other: 2\n", "in:2: expected !CFGChecksum"},
      {"f:1:1\n !CFGChecksum: 2\n !CFGChecksum: 3\n",
       "in:3: a second checksum"},
      {"f:1:1\n !CFGChecksum: 2\ng:1:1\n", "in:3: probe-based and line-based"},
      {"f:1:1\n[g]:1:1\n", "in:2: context-sensitive and flat"},
      {"[g]:1:1\n[f:4294967296 @ g]:1:1\n", "in:2: expected a context"},
      {"[f:-2147483649 @ g]:1:1\n", "expected a context"},
      {"[f:1 @  @ g]:1:1\n", "expected a context"},
      {"f:1:1\n 1: vtables _ZTV1A\n", "in:2: expected virtual tables"},
      {"f:1:1\n#" + std::string(5000, 'x') + "\n 1: 2\0\n"s, "in:3: a NUL"},
      {"\xff\xfe"s + "f\0:\0"s, "UTF-16"},
      {"\xfflprofi\x81\7\0\0\0"s, "instrumentation profile"},
      {"\x81rforpl\xff\7\0\0\0"s, "instrumentation profile"},
      {":ir\nmain\n# Func Hash:\n1\n", "instrumentation profile"},
      {"\x82\xe4\xd0\xb1\xf4\xc9\x94\xa8\x53\x67", "compact binary"},
      {"\x84\xe4\xd0\xb1\xf4\xc9\x94\xa8\x53\x68", "version 104"}};
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(Check(text), FailsWith(message));
  }
}

TEST_F(LlvmTest, TextRefusesNamesThatItWouldMisread) {
  for (const char* name : {"a\nb", "#a", " a", "[a]", "a:1 b", "12 b", ""}) {
    NaiveProfile naive;
    naive.functions[{name, ""}].total = 1;
    EXPECT_THAT(Encode(ToProfile(naive), kText), FailsWith("cannot hold"));
    EXPECT_EQ(
        ToNaive(Unwrap(Parse(Unwrap(Encode(ToProfile(naive), kExt)))).profile),
        naive);
  }
}

TEST_F(LlvmTest, EveryEncodingKeepsRandomProfiles) {
  std::mt19937_64 random(5);
  for (int round = 0; round < 30; ++round) {
    NaiveProfile naive = WithoutFiles(RandomProfile(random, false));
    NaiveBody& wide = naive.functions[{"wide", ""}];
    wide.total = wide.head_count = kMaxCount;
    wide.positions[MakeLocation(0xffff, ~0U)].count = random() >> round;
    for (const WriteOptions& options : {kText, kRaw, kExt, kPacked, kSplit}) {
      const MergedProfile read =
          Unwrap(Parse(Unwrap(Encode(ToProfile(naive), options))));
      EXPECT_EQ(read.format, options.format);
      EXPECT_EQ(ToNaive(read.profile), naive);
    }
  }
}

TEST_F(LlvmTest, LargeFilesDoNotDependOnThreadsOrOnTheWindow) {
  std::string text;
  for (int i = 9999; i >= 1000; --i) {
    absl::StrAppend(&text, "function", i, ":", i, ":1\n 1: ", i, " callee",
                    i % 97, ":2\n 2: inlined", i % 89, ":3\n  1: 3\n");
  }
  EXPECT_TRUE(Recode(text, {Format::kLlvmText, 3}) == text);
  WriteOptions threaded = kPacked;
  threaded.jobs = 3;
  const std::string packed = Recode(text, threaded);
  EXPECT_TRUE(packed == Recode(text, kPacked));
  EXPECT_TRUE(Recode(packed, kText) == text);
}

TEST_F(LlvmTest, ExtBinaryKeepsChecksumsAttributesAndContexts) {
  EXPECT_EQ(Recode(Sample("probes.txt"), kText), Sample("probes.txt"));
  EXPECT_EQ(Recode(Sample("contexts.txt"), kText), Sample("contexts.txt"));
  for (const std::string& text : {Sample("probes.txt"), Sample("contexts.txt"),
                                  "f:1:1\n !Attributes: 1\n"s}) {
    EXPECT_EQ(Recode(Recode(text, kPacked), kText), text);
  }
  EXPECT_THAT(Encode(Unwrap(Parse(Sample("probes.txt"))).profile, kRaw),
              FailsWith("cannot hold a probe-based profile"));
}

TEST_F(LlvmTest, KeepsVirtualTableCounts) {
  const std::string text = Sample("vtables.txt");
  EXPECT_EQ(Recode(text, kText), text);
  // llvm-profdata 22 wrote this one.
  EXPECT_EQ(Recode(Sample("vtables.afdo"), kText), text);
  for (const std::string& nested :
       {text, "f:1:1\n 1: vtables a:1\n"s,
        "f:1:1\n 1: g:1\n  1: h:1\n   1: vtables a:1\n 2: g:1\n"s,
        "f:1:1\n 1: g:1\n  1: vtables a:1\n  !CFGChecksum: 2\n"
        " 1: vtables a:2\n !CFGChecksum: 3\n"s,
        "[f:1 @ g]:1:1\n 1: 1\n 1: vtables a:1\n"s}) {
    EXPECT_EQ(Recode(Recode(nested, kExt), kText), nested);
  }
  EXPECT_THAT(Encode(Unwrap(Parse(text)).profile, kRaw),
              FailsWith("not been converted"));
}

TEST_F(LlvmTest, SummaryCountsContextsTogetherAndDuplicatesOnce) {
  const auto summary_of = [&](absl::string_view text) {
    const std::string bytes = Recode(text, kExt);
    Input input = Input::FromBytes("in", bytes);
    FileInfo info;
    EXPECT_OK(ReadFunctions(
        input, {nullptr, info, [](Function&) { return absl::OkStatus(); }}));
    return info.stored_summary.value();
  };
  const Summary flat = summary_of("g:30:3\n 1: 30\nf:5:1\n 1: 5\n");
  EXPECT_EQ(flat.total, 35);
  EXPECT_EQ(summary_of("[f:1 @ g]:10:1\n 1: 10\n[g]:20:2\n 1: 20\n"
                       "[f]:5:1\n 1: 5\n"),
            flat);
  EXPECT_EQ(summary_of("g:30:3\n 1: 30\nf:5:1\n 1: 5\n 2: g:10\n  1: 10\n"
                       "  !Attributes: 4\n"),
            flat);
}

TEST_F(LlvmTest, ReadsHashesOfVariableLengthAndSplitLayouts) {
  std::string hashes;
  llvm::AppendVarints(hashes, {2, HashOfName("main"), 5});
  const std::string file = ExtBinary(
      {{llvm::kNamesSection, llvm::kNamesHashed, hashes},
       {llvm::kFunctionsSection, 0, "\1\0\x09\0\0"s},
       {llvm::kFunctionsSection, llvm::kWithoutInlining, "\2\1\x08\0\0"s},
       {77, 0, ""}});
  EXPECT_EQ(Recode(file, kText), "15822663052811949562:9:1\n5:8:2\n");
  EXPECT_EQ(Recode(file, kExt), Recode("main:9:1\n5:8:2\n", kHashed));
}

TEST_F(LlvmTest, RefusesWhatAMergeWouldDrop) {
  const std::string good = Recode(kLines, kExt);
  const auto with = [&](int entry, Field field, uint64_t value) {
    std::string file = good;
    StoreU64(FieldOf(file, entry, field), value, std::endian::little);
    return Check(file);
  };
  EXPECT_THAT(with(kOffsets, kType, 9), FailsWith("unknown type 9"));
  EXPECT_THAT(with(kSummary, kFlags, llvm::OwnFlag(9)),
              FailsWith("unknown flags"));
  EXPECT_THAT(with(kContexts, kType, llvm::kNamesSection),
              FailsWith("a second name table"));
  EXPECT_THAT(with(kFunctions, kOffset, 300), FailsWith("overlap"));
  EXPECT_THAT(Check(good + good), FailsWith("after the end"));
}

TEST_F(LlvmTest, RefusesBombsAndDeepNesting) {
  std::string claim;
  llvm::AppendVarints(claim, {uint64_t{1} << 40, 1, 0});
  EXPECT_THAT(
      Check(ExtBinary({{llvm::kNamesSection, llvm::kCompressed, claim}})),
      FailsWith("claim to expand"));

  constexpr size_t kFrames = 100'000;
  std::string contexts;
  llvm::AppendVarints(contexts, {1, kFrames});
  contexts.append(3 * kFrames, '\0');
  EXPECT_THAT(Check(ExtBinary({{llvm::kNamesSection, 0,
                                "\1" + std::string(100'000, 'n') + '\0'},
                               {llvm::kContextsSection, 0, contexts}})),
              FailsWith("repeat long names"));

  const auto nested = [](size_t depth) {
    std::string function = "\0\0"s;
    for (size_t i = 0; i < depth; ++i) function += "\0\0\1\0\0\0"s;
    return Check(
        ExtBinary({{llvm::kNamesSection, 0, "\1f\0"s},
                   {llvm::kFunctionsSection, 0, function + "\0\0\0"s}}));
  };
  EXPECT_OK(nested(kMaxInlineDepth));
  EXPECT_THAT(nested(kMaxInlineDepth + 1), FailsWith("levels deep"));
}

TEST_F(LlvmTest, RefusesEveryTruncationOfABinaryFile) {
  for (const std::string& file : BinarySamples()) {
    for (size_t size = 1; size < file.size(); ++size) {
      EXPECT_THAT(Check(file.substr(0, size)), FailsWith("truncated")) << size;
    }
  }
}

TEST_F(LlvmTest, RefusesEveryCutThatIsPaddedWithZeros) {
  // None ends in a call target or in attributes, which may well be zeros.
  std::vector<std::string> files = {
      Recode(kLines, kHashed), Recode(kLines, kPacked), Sample("vtables.afdo"),
      Recode("[f:1 @ g]:2:1\n 1: 2\n !CFGChecksum: 281479271677951\n"
             "[f]:1:1\n 1: 1\n !CFGChecksum: 563022570642068\n",
             kExt)};
  for (const char* last :
       {"z:300:0\n 1: 1\n 2: 299\n", "z:0:0\n 1.1: 0\n 1.2: 0\n",
        "z:1:0\n 1: 1\n 2: f:0\n 3: f:0\n", "y:1:1\nz:0:0\n"}) {
    for (const WriteOptions& options : {kRaw, kExt, kSplit}) {
      files.push_back(
          Recode(absl::StrCat("f:999:1\n 1: 9 g:7\n 2: 990\n", last), options));
    }
  }
  Profile listed = Unwrap(Parse(kLines)).profile;
  listed.llvm.symbol_list = std::make_shared<std::string>("cold\0main\0"s);
  files.push_back(Unwrap(Encode(std::move(listed), kExt)));
  for (size_t i = 0; i < files.size(); ++i) {
    EXPECT_OK(Check(files[i])) << i;
    for (size_t size = 1; size <= files[i].find_last_not_of('\0'); ++size) {
      std::string padded = files[i].substr(0, size);
      padded.resize(files[i].size());
      EXPECT_THAT(Check(padded), FailsWith("in:"))
          << i << ": " << size << " of " << padded.size();
    }
  }
}

TEST_F(LlvmTest, TellsAStaleSummaryFromPadding) {
  for (const WriteOptions& options : {kRaw, kExt}) {
    std::string file = Recode("f:9:1\n 1: 4\n 2: 5\n", options);
    char& last_count = file[file.size() - 3];
    last_count = 1;
    EXPECT_EQ(Recode(file, kText), "f:9:1\n 1: 4\n 2: 1\n");
    last_count = 0;
    EXPECT_THAT(Check(file),
                FailsWith("truncated and padded: only zeros follow, and the "
                          "functions have 4 of the summary's 9 samples"));
  }
}

TEST_F(LlvmTest, AcceptsADamagedFileOnlyIfItCanBeWrittenAgain) {
  std::vector<std::string> files = BinarySamples();
  files.push_back(Sample("probes.txt"));
  files.push_back(Sample("contexts.txt"));
  std::mt19937_64 random(7);
  for (const std::string& file : files) {
    for (size_t i = 0; i < 2 * file.size(); ++i) {
      std::string damaged = file;
      damaged[i / 2] ^= i % 2 == 0 ? 1 << random() % 8 : 1 + random() % 255;
      if (const absl::Status status = Check(damaged); !status.ok()) {
        EXPECT_THAT(std::string(status.message()), StartsWith("in:"));
        continue;
      }
      absl::StatusOr<MergedProfile> read = Parse(damaged);
      if (!read.ok()) {
        EXPECT_THAT(read, FailsWith("checksums"));
        continue;
      }
      EXPECT_OK(Check(Unwrap(Encode(std::move(read->profile), kExt)))) << i;
    }
  }
}

}  // namespace
}  // namespace afdo
