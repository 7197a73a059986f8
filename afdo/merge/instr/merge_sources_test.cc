#include "afdo/merge/instr/merge_sources.h"

#include <algorithm>
#include <filesystem>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/instr/layout.h"
#include "afdo/formats/instr/writer.h"
#include "afdo/testing/naive_instr.h"
#include "afdo/testing/sandbox.h"
#include "afdo/testing/status_matchers.h"
#include "gcov_model/instr/versions.h"

namespace afdo::instr {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;
using ::testing::SizeIs;

absl::StatusOr<Merged> MergeInputs(const std::vector<MergeInput>& inputs,
                                   int jobs = 1) {
  const MergeOptions options = {.jobs = jobs};
  AFDO_ASSIGN_OR_RETURN(InputSet found,
                        FindInputs(inputs, options, Kind::kInstr));
  return MergeSources(found, options);
}

std::string TextOf(const Merged& merged, int jobs = 1) {
  StringSink sink;
  EXPECT_OK(WriteText(*merged.profile, sink, jobs));
  return sink.contents();
}

NaiveInstr RecordsOf(const absl::StatusOr<Merged>& merged) {
  EXPECT_OK(merged);
  return merged.ok() ? ParseInstrText(TextOf(*merged)) : NaiveInstr();
}

std::string IndexedOf(const Merged& merged, int version = kNewestVersion,
                      int jobs = 1) {
  StringSink sink;
  EXPECT_OK(WriteIndexed(*merged.profile, version, jobs, sink));
  return sink.contents();
}

std::string Fixture(absl::string_view path) {
  return Unwrap(ReadFile(absl::StrCat("testdata/instr/", path)));
}

absl::StatusOr<Merged> MergeRuns(absl::string_view fixture) {
  const std::string directory = absl::StrCat("testdata/instr/", fixture);
  return MergeInputs({{directory + "/a.profraw"},
                      {directory + "/b.profraw"},
                      {directory + "/c.profraw"}},
                     2);
}

// The words of an indexed file's summaries.
std::vector<uint64_t> SummariesOf(const std::string& file) {
  constexpr size_t kSummaryWords = 2 + 6 + 16 * 3;
  const auto word = [&](size_t i) { return Load(&file[8 * i], kSwapLittle); };
  const int version = static_cast<uint8_t>(word(1));
  const size_t start = std::min(version - 2, 8) + (version >= 12);
  std::vector<uint64_t> words(
      (word(1) & kContextSensitive) != 0 ? 2 * kSummaryWords : kSummaryWords);
  for (size_t i = 0; i < words.size(); ++i) words[i] = word(start + i);
  return words;
}

std::vector<std::string> FixturesWithAMerge() {
  std::vector<std::string> names;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator("testdata/instr")) {
    if (entry.path().filename() == "abc.profdata")
      names.push_back(
          entry.path().parent_path().lexically_relative("testdata/instr"));
  }
  std::ranges::sort(names);
  return names;
}

class FixtureTest : public ::testing::TestWithParam<std::string> {};

TEST_P(FixtureTest, RecordsEqualThoseOfLlvmProfdata) {
  const std::string directory = "testdata/instr/" + GetParam();
  NaiveInstr theirs = ParseInstrText(Fixture(GetParam() + "/abc.proftext"));
  EXPECT_EQ(RecordsOf(MergeInputs({{directory + "/abc.proftext"}})), theirs);
  EXPECT_EQ(RecordsOf(MergeInputs({{directory + "/abc.profdata"}})), theirs);
  // It dropped the names of vtables.
  if (GetParam() == "clang22/vtable") {
    theirs.at({"_Z7MeasureRK5Shapei", 170957022131388415}).sites[2] = {
        {{"_ZTV6Square", 742}, {"_ZTV4Line", 368}}};
  }
  EXPECT_EQ(RecordsOf(MergeRuns(GetParam())), theirs);
}

TEST_P(FixtureTest, FlagsIdsAndSummariesEqualThoseOfLlvmProfdata) {
  const std::string theirs = Fixture(GetParam() + "/abc.profdata");
  const Merged ours = Unwrap(MergeRuns(GetParam()));
  const int version = static_cast<uint8_t>(theirs[8]);
  const std::string written = IndexedOf(ours, version);
  EXPECT_EQ(Load(&written[8], kSwapLittle),
            Load(&theirs[8], kSwapLittle) & ~kTemporal);
  if (version >= kBinaryIdsVersion) {
    EXPECT_EQ(ours.profile->binary_ids,
              Unwrap(MergeInputs(
                         {{"testdata/instr/" + GetParam() + "/abc.profdata"}}))
                  .profile->binary_ids);
  }
  // It takes bit 60 of a front-end hash for a context-sensitive record's, and
  // leaves that out of the summary.
  if (!ours.profile->has(kIrLevel)) {
    std::erase_if(ours.profile->records, [](const Record& record) {
      return (record.hash >> 60 & 1) != 0;
    });
  }
  EXPECT_EQ(SummariesOf(IndexedOf(ours, version)), SummariesOf(theirs));
}

INSTANTIATE_TEST_SUITE_P(, FixtureTest,
                         ::testing::ValuesIn(FixturesWithAMerge()));

TEST(FixturesTest, Clang23HasTheRecordsOfClang22) {
  for (const std::string mode : {"/pgo", "/cov", "/mcdc"}) {
    EXPECT_EQ(RecordsOf(MergeRuns("clang23" + mode)),
              ParseInstrText(Fixture("clang22" + mode + "/abc.proftext")));
  }
}

TEST(FixturesTest, TheSummaryHasFrontEndHashesWithBit60) {
  const std::vector<uint64_t> ours =
      SummariesOf(IndexedOf(Unwrap(MergeRuns("rustc1.95/cov"))));
  const NaiveInstr records =
      ParseInstrText(Fixture("rustc1.95/cov/abc.proftext"));
  uint64_t total = 0;
  for (const auto& [key, record] : records) {
    for (const uint64_t count : record.counters) total += count;
  }
  EXPECT_EQ(ours[2], 11);
  EXPECT_EQ(ours[7], total);
  EXPECT_EQ(SummariesOf(Fixture("rustc1.95/cov/abc.profdata"))[2], 4);
}

class InstrMergeTest : public SandboxTest {
 protected:
  // The inputs are named 0, 1...
  absl::StatusOr<Merged> Add(const std::vector<std::string>& files,
                             uint64_t last_weight = 1) {
    std::vector<MergeInput> inputs;
    inputs.reserve(files.size());
    for (const std::string& file : files)
      inputs.push_back({Write(absl::StrCat(inputs.size()), file)});
    inputs.back().weight = {last_weight};
    return MergeInputs(inputs);
  }

  std::string Fault(const std::vector<std::string>& files) {
    return absl::StrReplaceAll(Add(files).status().message(), {{Path(""), ""}});
  }

  NaiveInstrRecord OnlyRecord(const std::vector<std::string>& files,
                              uint64_t last_weight = 1) {
    return RecordsOf(Add(files, last_weight)).at({"f", 1});
  }
};

TEST_F(InstrMergeTest, AnyMixOfFormatsGivesTheNaiveSumInAnyOrder) {
  for (uint32_t seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    NaiveInstr expected;
    std::vector<MergeInput> inputs;
    for (int i = 0; i < 12; ++i) {
      const RawTarget target = {7 + static_cast<int>(random() % 5),
                                random() % 2 == 0 ? 4U : 8U, random() % 2 == 0,
                                0x1000 * (1 + random() % 999)};
      const NaiveInstr run =
          RandomInstrRun(4 * seed + random() % 3, target.version >= 10, random);
      std::string file = ToRawProfile(run, target);
      if (i % 4 == 1) file = ToInstrText(run);
      if (i % 4 == 2) file = IndexedOf(Unwrap(Add({file})), target.version + 2);
      const uint64_t weight = 1 + random() % 3;
      inputs.push_back({Write(absl::StrCat("in", i), file), "", {weight}});
      AddInstr(run, weight, expected);
    }
    const absl::StatusOr<Merged> merged = MergeInputs(inputs);
    ASSERT_EQ(RecordsOf(merged), expected);
    const std::string bytes = IndexedOf(*merged);
    EXPECT_EQ(RecordsOf(Add({bytes})), expected);
    std::ranges::shuffle(inputs, random);
    EXPECT_EQ(IndexedOf(Unwrap(MergeInputs(inputs, 4)), kNewestVersion, 4),
              bytes);
  }
}

// It is larger than the window, the batches and the pieces of the output.
NaiveInstr LargeRun() {
  NaiveInstr run;
  for (uint64_t i = 0; i < 2100; ++i)
    run[{absl::StrCat("function", 10000 + i), i}].counters = {i, 0, 1};
  return run;
}

// Each format takes several pieces for it, and threads for those.
NaiveInstr RunOfManyPieces() {
  const auto name_of = [](uint64_t i) {
    // Some could be taken for values.
    return absl::StrCat(std::string(100, 'f'), i % 3 == 0 ? ":" : "", i);
  };
  NaiveInstr run;
  for (uint64_t i = 0; i < 6000; ++i) {
    NaiveInstrRecord& record = run[{name_of(i / 2), i}];
    record.counters = {i, 0, 1};
    if (i % 5 == 0) record.sites[0] = {{{name_of(i / 5), i + 1}}, {}, {}};
    if (i % 7 == 0) record.bitmap = {1, 2};
  }
  run[{"giant", 1}].counters.assign(70'000, 3);
  return run;
}

TEST_F(InstrMergeTest, ThreadsThatShareAFileGiveTheSame) {
  const NaiveInstr run = RunOfManyPieces();
  const std::string text = ToInstrText(run);
  const Merged alone = Unwrap(Add({text}));
  ASSERT_EQ(ParseInstrText(TextOf(alone)), run);
  const std::string long_trace = absl::StrCat(
      ":temporal_prof_traces\n1\n1\n1\n", std::string(300'000, 'f'), "\n");
  for (const std::string& file :
       {ToRawProfile(run), IndexedOf(alone), text, long_trace + text,
        absl::StrReplaceAll(text, {{"\n", "\r\n"}})}) {
    const Merged shared = Unwrap(MergeInputs({{Write("in", file)}}, 4));
    EXPECT_TRUE(TextOf(shared, 4) == TextOf(alone));
    EXPECT_TRUE(IndexedOf(shared, kNewestVersion, 4) ==
                IndexedOf(shared, kNewestVersion, 1));
  }
}

TEST_F(InstrMergeTest, ThreadsThatShareATextNameItsFirstFault) {
  // A record has 4 lines and 1,024 bytes, so a piece ends near the 128th.
  const std::string name(1017, 'f');
  for (const size_t faulty : {126, 127, 128, 700}) {
    std::string text = ":ir\n";
    for (size_t i = 0; i < 1000; ++i) {
      const bool is_short = i == faulty || i >= 800;
      absl::StrAppend(&text, name, is_short ? "\n1\n2\n5\n" : "\n1\n1\n5\n");
    }
    EXPECT_THAT(MergeInputs({{Write("in", text)}}, 4),
                FailsWith(absl::StrCat("in:", 4 * faulty + 6,
                                       ": expected a counter, but found 'f")));
  }
}

TEST_F(InstrMergeTest, ProgramsWithOneBuildIdAndTheSameSizesAreToldApart) {
  const NaiveInstr first = LargeRun();
  NaiveInstr rehashed = first;
  auto node = rehashed.extract(std::prev(rehashed.end()));
  node.key().second = 7;
  rehashed.insert(std::move(node));
  NaiveInstr expected;
  AddInstr(first, 2, expected);
  AddInstr(rehashed, 1, expected);
  const std::string raw = ToRawProfile(first);
  const Merged merged = Unwrap(Add({raw, ToRawProfile(rehashed), raw}));
  EXPECT_TRUE(RecordsOf(Add({IndexedOf(merged, 12, 3)})) == expected);

  EXPECT_THAT(Add({raw, absl::StrReplaceAll(raw, {{"n12000", "x12000"}})}),
              FailsWith("a record's name is missing"));
}

TEST_F(InstrMergeTest, AFileMayHoldSeveralProfilesWithZerosBetween) {
  const std::string run = Fixture("clang19/pgo/c.profraw");
  EXPECT_EQ(RecordsOf(Add({run + std::string(16, '\0') + run})),
            RecordsOf(Add({run}, 2)));
  EXPECT_THAT(
      Add({run + "trailing"}),
      FailsWith(absl::StrCat("byte ", run.size(), ": expected another")));
  EXPECT_THAT(Add({run + Fixture("clang19/cov/a.profraw")}),
              FailsWith("the first profile has IR counters, but this one has"));
  const std::string indexed = Fixture("clang19/pgo/abc.profdata");
  EXPECT_THAT(Add({indexed + indexed}), FailsWith("data after the end"));
}

TEST_F(InstrMergeTest, SitesAreSummedOverAllInputsAndCutOnce) {
  // 999 is the least frequent in each input, and the most frequent in all.
  std::vector<std::string> files;
  for (int file = 0; file < 3; ++file) {
    std::string text = "f\n1\n1\n1\n1\n1\n1\n255\n999:2\n";
    for (int i = 0; i < 254; ++i)
      absl::StrAppend(&text, 1000 + 254 * file + i, ":3\n");
    files.push_back(text);
  }
  const absl::StatusOr<Merged> merged = Add(files);
  const NaiveInstrRecord::Site site =
      RecordsOf(merged).at({"f", 1}).sites[1][0];
  EXPECT_THAT(site, SizeIs(255));
  EXPECT_EQ(site.at("999"), 6);
  EXPECT_EQ(site.at("1253"), 3);  // Of equals, the smaller values stay.
  EXPECT_EQ(merged->losses.cut_sites, 1);
}

TEST_F(InstrMergeTest, AWeightAppliesToANewValue) {
  EXPECT_THAT(OnlyRecord({"f\n1\n1\n1\n1\n1\n1\n1\n8:1\n",
                          "f\n1\n1\n1\n1\n1\n1\n1\n16:10\n"},
                         5)
                  .sites[1][0],
              ElementsAre(Pair("16", 50), Pair("8", 1)));
}

TEST_F(InstrMergeTest, MarksAreNotCounts) {
  const std::string hot = absl::StrCat("f\n1\n2\n", kHotMark, "\n0\n");
  const std::string warm = absl::StrCat("f\n1\n2\n", kWarmMark, "\n0\n");
  EXPECT_THAT(OnlyRecord({hot, warm}).counters, ElementsAre(kHotMark, 0));
  EXPECT_THAT(OnlyRecord({warm, warm}, 3).counters, ElementsAre(kWarmMark, 0));
  const std::string indexed = IndexedOf(Unwrap(Add({hot, "g\n1\n1\n5\n"})));
  EXPECT_EQ(SummariesOf(indexed)[7], 5);
  EXPECT_THAT(OnlyRecord({indexed}).counters, ElementsAre(kHotMark, 0));
  EXPECT_THAT(Fault({hot, "f\n1\n2\n3\n4\n"}),
              ::testing::HasSubstr("a hot or warm mark in 0, but counts in 1"));
}

TEST_F(InstrMergeTest, CountsStopBelowTheMarksAndTheTotalDoesNotWrap) {
  const std::string large = "f\n1\n2\n0xc000000000000000\n0x4000000000000000\n";
  const absl::StatusOr<Merged> merged = Add({large, large});
  EXPECT_THAT(RecordsOf(merged).at({"f", 1}).counters,
              ElementsAre(kMaxCounter, uint64_t{1} << 63));
  EXPECT_TRUE(merged->losses.saturated);
  EXPECT_EQ(SummariesOf(IndexedOf(*merged))[7], kMaxCount);
}

TEST_F(InstrMergeTest, ContextSensitiveRecordsHaveASummaryOfTheirOwn) {
  const std::string plain = Fixture("clang22/pgo/abc.profdata");
  const std::string second_round = Fixture("clang22/cs/abc.profdata");
  std::vector<uint64_t> expected = SummariesOf(second_round);
  std::ranges::copy(SummariesOf(plain), expected.begin());
  EXPECT_EQ(SummariesOf(IndexedOf(Unwrap(Add({plain, second_round})))),
            expected);
}

TEST_F(InstrMergeTest, VtableNamesAndLongBitmapsSurvive) {
  const Merged vtables = Unwrap(MergeRuns("clang22/vtable"));
  EXPECT_EQ(TextOf(Unwrap(Add({IndexedOf(vtables)}))), TextOf(vtables));
  NaiveInstr profile;
  profile[{"f", 1}] = {{1}, std::vector<uint64_t>(300, 0x81)};
  EXPECT_EQ(RecordsOf(Add({ToInstrText(profile)})), profile);
}

TEST_F(InstrMergeTest, WhatCannotBeAddedIsRefusedWithBothFiles) {
  const auto raw = [](const char* name) {
    return Fixture(absl::StrCat(name, "/a.profraw"));
  };
  const std::vector<std::pair<std::vector<std::string>, const char*>> cases = {
      {{raw("clang22/cov"), raw("clang22/pgo")},
       "0 has front-end counters, but 1 has IR counters"},
      {{raw("clang22/pgo"), raw("clang22/entry-first")},
       "0 has ordinary counters, but 1 has entry-first counters"},
      {{raw("clang22/loop-entries"), raw("clang22/pgo")},
       "0 has loop entry counters, but 1"},
      {{raw("clang22/cov"), raw("clang22/cov-bytes")},
       "but 1 has byte counters"},
      {{raw("clang22/block-bytes"), raw("clang22/entry-bytes")},
       "but 1 has only function entries"},
      {{raw("clang19/cov"), raw("clang18/mcdc"), raw("clang19/mcdc")},
       "1 has the MC/DC bitmaps of Clang 18, but 2 has"},
      {{"f\n1\n1\n5\n", "f\n1\n2\n5\n6\n"},
       "f, with hash 0x1, has 1 counter in 0, but 2 counters in 1"},
      {{"f\n1\n1\n5\n", "f\n1\n1\n5\n$1\n1\n", "f\n1\n1\n5\n$2\n1\n1\n"},
       "1 MC/DC bitmap byte in 1, but 2 MC/DC bitmap bytes in 2"},
      {{"f\n1\n1\n5\n1\n0\n1\n0\n", "f\n1\n1\n5\n1\n0\n2\n0\n0\n"},
       "1 indirect call site in 0, but 2 indirect call sites in 1"}};
  for (const auto& [files, message] : cases)
    EXPECT_THAT(Fault(files), ::testing::HasSubstr(message));
}

TEST_F(InstrMergeTest, EveryCutOfABinaryFileIsRefused) {
  for (const char* name :
       {"clang22/vtable/c.profraw", "clang22/temporal/abc.profdata"}) {
    const std::string file = Fixture(name);
    const Format format =
        absl::EndsWith(name, "raw") ? Format::kInstrRaw : Format::kInstrIndexed;
    for (size_t size = 8; size < file.size(); size += 3) {
      Profile profile;
      Sum sum(profile, {"cut"});
      struct : Target {
        absl::Status Place(absl::Span<Record> records) override {
          return into->Place(0, records);
        }
        void Add(absl::Span<const Cell> cells) override {
          into->Add(cells, Weight(), false);
        }
        Sum* into;
      } target;
      target.into = &sum;
      Input input = Input::FromBytes("cut", {file.data(), size});
      ASSERT_THAT(Reader(profile.names, 1).Read(input, format, target),
                  FailsWith(absl::StrCat("cut: byte ", size, ": truncated")));
    }
  }
}

TEST_F(InstrMergeTest, DamageIsNamedWithItsPlace) {
  const auto with = [](std::string file, size_t offset, char byte) {
    file[offset] = byte;
    return file;
  };
  // The header has 128 bytes, the id 16, the record 64 and the counter 8.
  const std::string raw = ToRawProfile({{{"f", 1}, {{5}}}});
  // The header has 72 bytes, the summary 448 and the bucket's count 2.
  const std::string indexed = IndexedOf(Unwrap(Add({raw})));
  const std::string packed = Fixture("clang22/cov/a.profraw");
  const std::vector<std::pair<std::string, const char*>> cases = {
      {with(raw, 8, 12), "byte 8: raw version 12 is not supported"},
      {with(raw, 13, 1), "byte 8: unknown flags"},
      {with(raw, 15, 0x41), "byte 8: this has MemProf data"},
      {"\x81rforpm\xff and so on", "MemProf"},
      {with(raw, 15, 0x09), "byte 8: this is a correlated profile"},
      {Fixture("clang22/correlate/a.profraw"), "this is a correlated profile"},
      {with(raw, 31, 1), "byte 24: the header gives a size of"},
      {with(raw, 128, 9), "byte 128: a binary id has an impossible length"},
      {with(raw, 160, 8), "byte 144: a record's counters lie outside"},
      {with(raw, 192, 0), "byte 144: a record has no counters"},
      {with(raw, 204, 1), "byte 144: a record's bitmap lies outside"},
      {with(raw, 215, 2), "byte 208: a counter is 144115188075855877"},
      {with(raw, 216, 9), "byte 216: the names are damaged"},
      {with(packed, packed.size() - 20, 0), "the names are damaged"},
      {with(indexed, 8, 14), "byte 8: indexed version 14 is not supported"},
      {with(indexed, 546, 'g'), "byte 522: a name differs from its hash"},
      {with(indexed, 555, 9), "byte 522: a function's record is damaged"},
      {with(indexed, 600, 2), "byte 592: the hash table is damaged"},
      {":ir\n:fast\n", "0:2: expected a flag such as :ir, but found ':fast'"},
      {":ir\n:fe\n", "0:2: a profile cannot be both"},
      {":ir\nf\n1\n2\n3\n", "0:5: truncated: the file ends before a counter"},
      {":ir\nf\n1\n1\n-3\n", "0:5: expected a counter, but found '-3'"},
      {":ir\nf\n1\n1\n3\n70\n", "0:6: expected a function's name, or a number"},
      {with(":ir\nf\n1\n1\n3\n", 4, 0), "byte 4: a NUL byte"},
      {":ir\nf\n1\n0\n", "0:4: a record has no counters"},
      {":ir\nf\n1\n1\n3\n$1\n256\n", "0:7: expected a byte of at most 255"},
      {":ir\nf\n1\n1\n3\n1\n1\n1\n1\nbig:2\n", "0:10: expected SIZE:COUNT"},
      {":ir\nf\n1\n1\n3\n:ir\n", "0:6: expected a function's name"}};
  for (const auto& [file, message] : cases)
    EXPECT_THAT(Add({file}), FailsWith(message));
}

TEST_F(InstrMergeTest, TextAsPeopleSaveItIsTheSame) {
  const std::string clean = Fixture("clang22/vtable/abc.proftext");
  const std::string expected = TextOf(Unwrap(Add({clean})));
  for (const std::string& saved :
       {"\xef\xbb\xbf" + absl::StrReplaceAll(clean, {{"\n", "\r\n"}}),
        absl::StrReplaceAll(clean, {{"\n", "\r"}}),
        absl::StrReplaceAll(clean, {{"\n", " \t\n\n  "}, {":ir", ":IR"}}),
        absl::StrCat("#", std::string(9000, '-'), "\n",
                     absl::StripTrailingAsciiWhitespace(clean))})
    EXPECT_EQ(TextOf(Unwrap(Add({saved}))), expected);
}

TEST_F(InstrMergeTest, TextRefusesNamesThatItWouldMisread) {
  for (const char* name : {"12", "#a", " a", "a\nb", ":ir", "$3"}) {
    StringSink sink;
    EXPECT_THAT(
        WriteText(*Unwrap(Add({ToRawProfile({{{name, 1}, {{5}}}})})).profile,
                  sink),
        FailsWith("text cannot hold the name"));
  }
}

TEST(LocalNameTest, TheFileEndsAtTheLastSeparatorOutsideAMethod) {
  const auto split = [](absl::string_view stored) {
    const auto [file, function] = SplitLocalName(stored);
    return absl::StrCat(file, "|", function);
  };
  EXPECT_EQ(split("main"), "|main");
  EXPECT_EQ(split("a.c:f"), "a.c|f");
  EXPECT_EQ(split("C:\\a.c;f"), "C:\\a.c|f");
  EXPECT_EQ(split("a.m:-[A set:to:]"), "a.m|-[A set:to:]");
  EXPECT_EQ(split("a::f"), "|a::f");
}

}  // namespace
}  // namespace afdo::instr
