#include <map>
#include <random>

#include "absl/strings/str_cat.h"
#include "afdo/base/parallel.h"
#include "afdo/formats/perf/address_space.h"
#include "afdo/formats/perf/perf_format.h"
#include "afdo/testing/perf_writer.h"
#include "afdo/testing/status_matchers.h"

namespace afdo {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Pair;
using ::testing::UnorderedElementsAre;

using Places = std::map<std::string, Count>;

absl::StatusOr<Recording> Read(absl::string_view bytes,
                               const SampleChoice& choice = {}) {
  Input input = Input::FromBytes("r", bytes);
  return (IsPerfData(bytes) ? ReadPerfData : ReadSampleText)(input, choice);
}

// "PATH+OFFSET" for each sampled address.
Places PlacesIn(absl::string_view bytes, const SampleChoice& choice = {}) {
  Places places;
  for (const Recording recording = Unwrap(Read(bytes, choice));
       const RecordedBinary& binary : recording.binaries) {
    for (const auto& [offset, sum] : binary.hits.addresses)
      places[absl::StrCat(binary.path, "+", absl::Hex(offset))] += sum.samples;
  }
  return places;
}

PerfWriter TwoBinaries(std::vector<TestEvent> events = {{}}) {
  PerfWriter perf(std::move(events));
  perf.Exec(1, 1);
  perf.Map({.path = "/app", .start = 0x5000, .offset = 0x2000});
  perf.Map({.path = "/lib.so", .start = 0x9000});
  return perf;
}

TEST(PerfData, FilesPipesAndCompressedRecordsGiveTheSame) {
  PerfWriter perf = TwoBinaries();
  perf.Sample({.address = 0x5010}, 9000);
  perf.Add(1234, 0, "a record of the future..");
  perf.Sample({.address = 0x9020}, 2);
  perf.Sample({.address = 0x7000});
  const Places expected = {{"/app+2010", 9000}, {"/lib.so+20", 2}};
  EXPECT_EQ(PlacesIn(perf.File()), expected);
  EXPECT_EQ(PlacesIn(perf.Pipe()), expected);
  EXPECT_EQ(Unwrap(Read(perf.File())).samples, 9003);
  for (const bool newer_layout : {false, true}) {
    PerfWriter compressed = perf;
    compressed.Compress(7, newer_layout);
    EXPECT_EQ(PlacesIn(compressed.File()), expected);
    EXPECT_EQ(PlacesIn(compressed.Pipe()), expected);
  }
}

TEST(PerfData, ForkInheritsMappingsAndExecDropsThem) {
  PerfWriter perf = TwoBinaries();
  perf.Fork(1, 2, 10);
  perf.Sample({.address = 0x5001, .process = 2, .time = 11});
  perf.Exec(2, 20);
  perf.Map({.path = "/other", .start = 0x5000, .process = 2, .time = 21});
  perf.Sample({.address = 0x5002, .process = 2, .time = 22});
  perf.Sample({.address = 0x9000, .process = 2, .time = 23});
  perf.Sample({.address = 0x5003, .process = 1, .time = 24});
  EXPECT_EQ(PlacesIn(perf.File()),
            (Places{{"/app+2001", 1}, {"/other+2", 1}, {"/app+2003", 1}}));
  std::vector<std::string> commands;
  for (const Recording recording = Unwrap(Read(perf.File()));
       const RecordedBinary& binary : recording.binaries) {
    if (binary.is_command) commands.push_back(binary.path);
  }
  EXPECT_THAT(commands, ElementsAre("/app", "/other"));
}

TEST(PerfData, RecordsOfAnotherProcessorMayComeARoundLate) {
  PerfWriter perf = TwoBinaries();
  perf.Sample({.address = 0x9001, .time = 60});
  perf.Sample({.address = 0x9002, .time = 40});
  perf.EndRound();
  perf.Map({.path = "/new.so", .start = 0x9000, .time = 50});
  perf.Sample({.address = 0x9003, .time = 45});
  perf.Sample({.address = 0x9004, .time = 70});
  perf.EndRound();
  EXPECT_EQ(PlacesIn(perf.File()), (Places{{"/new.so+1", 1},
                                           {"/lib.so+2", 1},
                                           {"/lib.so+3", 1},
                                           {"/new.so+4", 1}}));
}

TEST(AddressSpace, AgreesWithAnArrayOfAddresses) {
  std::mt19937 random(1);
  perf::AddressSpace space;
  std::vector<uint32_t> owners(64);
  for (uint32_t binary = 1; binary < 200; ++binary) {
    perf::AddressSpace copy = space;
    const std::vector<uint32_t> old = owners;
    const uint64_t start = random() % 48;
    const uint64_t end = start + random() % 16;
    space.Map({start, end, 0, binary});
    std::fill(&owners[start], &owners[end], binary);
    for (uint64_t address = 0; address < owners.size(); ++address) {
      const perf::Mapping* now = space.Find(address);
      ASSERT_EQ(now ? now->binary : 0, owners[address]);
      const perf::Mapping* before = copy.Find(address);
      ASSERT_EQ(before ? before->binary : 0, old[address]);
    }
  }
}

TEST(PerfData, TheKernelsPlacesCountFromItsAnchor) {
  constexpr uint64_t kText = 0xffffffff9a000000;
  constexpr uint16_t kKernel = PERF_RECORD_MISC_KERNEL;
  PerfWriter perf;
  perf.Map({.path = "[kernel.kallsyms]_stext",
            .start = kText - 16,
            .offset = kText,
            .mode = kKernel});
  perf.Sample({.address = kText + 5, .mode = kKernel});
  perf.BuildId("/boot/vmlinux", "kernel", kKernel);
  perf.BuildId("/lib/modules/a.ko", "module", kKernel);
  EXPECT_EQ(PlacesIn(perf.File()), (Places{{"[kernel.kallsyms]+5", 1}}));
  const RecordedBinary kernel = Unwrap(Read(perf.File())).binaries[0];
  EXPECT_EQ(kernel.anchor, "_stext");
  EXPECT_EQ(kernel.build_id, "kernel");
}

TEST(PerfData, APathOfTwoFilesIsAmbiguousUnlessItsMappingsHaveIds) {
  for (const bool with_ids : {false, true}) {
    PerfWriter perf;
    perf.Map({.path = "/app", .build_id = with_ids ? "old" : ""});
    perf.Map({.path = "/app",
              .process = 2,
              .inode = 8,
              .build_id = with_ids ? "new" : ""});
    perf.Sample({});
    perf.BuildId("/app", "new");
    const RecordedBinary first = Unwrap(Read(perf.File())).binaries[0];
    EXPECT_EQ(first.is_ambiguous, !with_ids);
    EXPECT_EQ(first.build_id, with_ids ? "old" : "new");
  }
}

Hits HitsOf(TestSample sample, TestEvent event = kBranchStacks) {
  PerfWriter perf = TwoBinaries({event});
  sample.address = 0x5000;
  perf.Sample(sample);
  return Unwrap(Read(perf.File())).binaries[0].hits;
}

auto Once(uint64_t first, uint64_t second) {
  return Pair(Pair(first, second), 1);
}

TEST(PerfData, BranchStacksGiveTheRangesBetweenBranches) {
  const Hits hits = HitsOf({.branches = {{0x5050, 0x5100},
                                         {0x5020, 0x5040},
                                         {0x9008, 0x5030},
                                         {0x5010, 0x9000}}});
  // The one from 0x5030 back to 0x5020 cannot have run.
  EXPECT_THAT(hits.ranges, UnorderedElementsAre(Once(0x2040, 0x2050)));
  EXPECT_THAT(hits.branches,
              UnorderedElementsAre(Once(0x2050, 0x2100), Once(0x2020, 0x2040),
                                   Once(kElsewhere, 0x2030)));
}

TEST(PerfData, ThreadsThatShareARecordingKeepToTheOrderOfTime) {
  constexpr uint64_t kRounds = 40;
  constexpr int kTimes = 700;
  PerfWriter perf({kBranchStacks});
  perf.Exec(1, 1);
  for (uint64_t round = 0; round < kRounds; ++round) {
    // The mapping comes late, and replaces that of the round before.
    perf.Sample({.address = 0x5010,
                 .time = 100 * round + 20,
                 .branches = {{0x5050 + round, 0x5100}, {0x5020, 0x5040}}},
                kTimes);
    perf.Map({.path = absl::StrCat("/", round),
              .start = 0x5000,
              .time = 100 * round + 10});
    perf.EndRound();
  }
  PerfWriter compressed = perf;
  compressed.Compress(60'000);
  for (const std::string& bytes : {perf.File(), compressed.File()}) {
    Recording recording;
    ASSERT_OK(WithThreadPool(4, [&] {
      recording = Unwrap(Read(bytes));
      return absl::OkStatus();
    }));
    ASSERT_EQ(recording.binaries.size(), kRounds);
    for (uint64_t round = 0; round < kRounds; ++round) {
      const RecordedBinary& binary = recording.binaries[round];
      EXPECT_EQ(binary.samples, kTimes);
      EXPECT_EQ(binary.is_command, round == 0);
      EXPECT_EQ(binary.hits.addresses.at(0x10).first_time, 100 * round + 20);
      EXPECT_THAT(binary.hits.ranges,
                  ElementsAre(Pair(Pair(0x40, 0x50 + round), kTimes)));
    }
  }
}

TEST(PerfData, ARepeatedOrSpeculatedNewestBranchIsLeftOut) {
  const AddressPair forward = {0x5010, 0x5040};
  const AddressPair loop = {0x5040, 0x5010};
  EXPECT_THAT(HitsOf({.branches = {forward, forward}}).branches,
              UnorderedElementsAre(Once(0x2010, 0x2040)));
  EXPECT_THAT(HitsOf({.branches = {loop, loop}}).ranges,
              UnorderedElementsAre(Once(0x2010, 0x2040)));
  EXPECT_THAT(
      HitsOf({.branches = {loop, forward}, .flags_of_newest_branch = 1 << 24})
          .branches,
      UnorderedElementsAre(Once(0x2010, 0x2040)));
}

TEST(PerfData, StacksOfOnlySomeBranchesGiveNoRanges) {
  for (const uint64_t filter :
       {PERF_SAMPLE_BRANCH_ANY_CALL, PERF_SAMPLE_BRANCH_CALL_STACK}) {
    TestEvent event = kCycles;
    event.branch_filter = filter | PERF_SAMPLE_BRANCH_USER;
    const Hits hits =
        HitsOf({.branches = {{0x5050, 0x5100}, {0x5020, 0x5040}}}, event);
    EXPECT_THAT(hits.ranges, IsEmpty());
    EXPECT_EQ(hits.addresses.size(), 1);
  }
}

TEST(PerfData, OfSeveralEventsTheOneThatTellsMostIsTaken) {
  constexpr TestEvent kMisses = {PERF_TYPE_HARDWARE,
                                 PERF_COUNT_HW_CACHE_MISSES};
  constexpr TestEvent kCyclesOfSmallCores = {PERF_TYPE_HARDWARE, 10ULL << 32};
  PerfWriter perf = TwoBinaries({kMisses, kCycles, kCyclesOfSmallCores, {}});
  perf.Sample({.address = 0x5000, .event = 0}, 9);
  EXPECT_THAT(Read(perf.File()), FailsWith("do not tell how often code ran"));
  perf.Sample({.address = 0x5001, .event = 1}, 2);
  perf.Sample({.address = 0x5001, .event = 2}, 2);
  perf.Sample({.address = 0x5003, .event = 3}, 3);
  EXPECT_EQ(PlacesIn(perf.File()), (Places{{"/app+2001", 4}}));
  EXPECT_EQ(PlacesIn(perf.File(), {"CPU-clock"}), (Places{{"/app+2003", 3}}));
  EXPECT_THAT(Read(perf.File(), {"x"}),
              FailsWith("no samples of x, only of cpu-clock, cycles"));
  perf.Sample({.event = 4});
  EXPECT_THAT(Read(perf.File()), FailsWith("a sample is of an unknown event"));
}

TEST(PerfData, ALossThatIsReportedTwiceCountsOnce) {
  PerfWriter perf;
  perf.Add(PERF_RECORD_LOST, 0, PerfWriter::Words({1, 30}));
  perf.Add(PERF_RECORD_LOST, 0, PerfWriter::Words({1, 12}));
  perf.Add(PERF_RECORD_LOST_SAMPLES, 0, PerfWriter::Words({42}));
  EXPECT_EQ(Unwrap(Read(perf.File())).lost_samples, 42);
}

TEST(PerfData, EveryCutIsRefusedAndSoAreZerosInPlaceOfRecords) {
  PerfWriter perf = TwoBinaries();
  perf.Sample({.address = 0x5000}, 3);
  const size_t end_of_records = perf.UnfinishedFile().size();
  perf.BuildId("/app", "id");
  const std::string whole = perf.File();
  for (size_t size = 8; size < whole.size(); ++size) {
    std::string cut = whole.substr(0, size);
    ASSERT_THAT(Read(cut),
                FailsWith(absl::StrCat("r: byte ", size, ": truncated")));
    cut.resize(whole.size());
    if (size <= end_of_records) {
      ASSERT_THAT(Read(cut), FailsWith("r: byte ")) << size;
    }
  }
}

TEST(PerfData, WhatAKilledPerfLeavesIsReadAsFarAsItIsWhole) {
  PerfWriter perf = TwoBinaries();
  perf.Sample({.address = 0x5000}, 3);
  std::string bytes = perf.UnfinishedFile();
  bytes.resize(bytes.size() - 5);
  EXPECT_EQ(PlacesIn(bytes), (Places{{"/app+2000", 2}}));
  EXPECT_TRUE(Unwrap(Read(bytes)).is_unfinished);
  EXPECT_FALSE(Unwrap(Read(perf.File())).is_unfinished);
  EXPECT_THAT(Read(perf.Pipe().substr(0, perf.Pipe().size() - 5)),
              FailsWith("truncated"));
}

TEST(PerfData, ATraceNamesTheCommandThatMakesSamplesOfIt) {
  for (const auto& [sort, name] :
       {std::pair(1U, "Intel PT"), {3, "CoreSight"}, {4, "Arm SPE"}}) {
    PerfWriter perf;
    perf.Add(70, 0, PerfWriter::Words({sort}));
    EXPECT_THAT(Read(perf.File()), FailsWith(name));
    EXPECT_THAT(Read(perf.File()), FailsWith("perf inject --itrace="));
  }
}

TEST(SampleText, IsReadHoweverItWasSaved) {
  for (const char* text : {"2\n1a-2b:7\n1a-2b:1\n1\n1c:12\n1\n2b->40:7\n",
                           "\xef\xbb\xbf 2\r\n\r\n0x1A-2B:7 \r\n1a - 2b : "
                           "1\r\n1\r\n1C:12\r\n1\r\n2b->40:7"}) {
    ASSERT_TRUE(IsSampleText(text));
    const Hits hits = Unwrap(Read(text)).binaries[0].hits;
    EXPECT_THAT(hits.ranges, ElementsAre(Pair(Pair(0x1a, 0x2b), 8)));
    EXPECT_EQ(hits.addresses.at(0x1c).samples, 12);
    EXPECT_THAT(hits.branches, ElementsAre(Pair(Pair(0x2b, 0x40), 7)));
  }
  EXPECT_TRUE(IsSampleText("0\n1\n1c:12\n0\n"));
  EXPECT_FALSE(IsSampleText("1\n2\n3\n"));
}

TEST(SampleText, ErrorsNameTheLine) {
  EXPECT_THAT(Read("2\n1-2:7\n0\n0\n"),
              FailsWith("r:3: expected FIRST-LAST:COUNT"));
  EXPECT_THAT(Read("1\n1-2:7\n0\n"), FailsWith("ends in the list of branches"));
  EXPECT_THAT(Read("1\n1-2:7\n0\n0\n1->2:3\n"),
              FailsWith("r:5: the list of branches is longer"));
}

}  // namespace
}  // namespace afdo
