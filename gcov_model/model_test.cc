#include <algorithm>
#include <functional>
#include <numeric>
#include <random>

#include "absl/strings/str_cat.h"
#include "afdo/testing/naive_profile.h"
#include "afdo/testing/status_matchers.h"
#include "gcov_model/canonicalize.h"
#include "gcov_model/record_union.h"
#include "gcov_model/summary.h"

namespace afdo {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;

TEST(SymbolTable, TellsSymbolsApartByNameAndFile) {
  SymbolTable symbols;
  const FileId file = symbols.InternFile("a.c");
  EXPECT_EQ(symbols.InternFile(""), kNoFile);
  EXPECT_EQ(symbols.Intern("f", file), symbols.Intern("f", file));
  EXPECT_NE(symbols.Intern("f", file), symbols.Intern("f"));
  EXPECT_EQ(symbols.Describe(symbols.Intern("f", file)), "f (a.c)");
}

TEST(SymbolTable, FindsItsNamesAfterGrowingAndRenumbering) {
  SymbolTable symbols;
  for (SymbolId id = 0; id < 5000; ++id)
    ASSERT_EQ(symbols.Intern(absl::StrCat(id)), id);
  symbols.Renumber({4999, 7});
  EXPECT_EQ(symbols.Intern("7"), 1);
  EXPECT_EQ(symbols.Intern("8"), 2);
  EXPECT_EQ(symbols.Intern("4999"), 0);
}

TEST(SortSymbols, SortsManyThatComeInRuns) {
  std::mt19937_64 random(1);
  SymbolTable symbols;
  for (uint64_t name = 0; symbols.size() < 10'000; name += random() % 300) {
    if (random() % 20 == 0) name = random() % 100'000;
    symbols.Intern(absl::StrCat(name));
  }
  std::vector<SymbolId> ids(symbols.size());
  std::ranges::iota(ids, 0);
  std::vector<SymbolId> expected = ids;
  std::ranges::sort(expected, {},
                    [&](SymbolId id) { return symbols.name(id); });
  SortSymbols(symbols, /*jobs=*/2, ids);
  EXPECT_EQ(ids, expected);
}

TEST(Canonicalize, OrdersRecordsAndDropsUnusedSymbols) {
  Profile profile;
  profile.symbols.Intern("unused");
  const SymbolId z = profile.symbols.Intern("z");
  const SymbolId a = profile.symbols.Intern("a");
  const Location high = MakeLocation(~0U, ~0U);
  profile.functions.push_back(
      {.records = {Record::Body(0, 0, z), Record::Body(0, 1, z),
                   Record::Position(0, high, 1), Record::Body(0, 1, a),
                   Record::Target(2, z, 2), Record::Position(1, 0, 3),
                   Record::Target(2, a, 4), Record::Position(0, high - 1, 5)}});
  profile.functions[0].extras.resize(8);
  profile.functions[0].extras[3].checksum = 99;
  Canonicalize(profile);
  ASSERT_EQ(profile.symbols.size(), 2);
  EXPECT_EQ(profile.symbols.name(0), "a");
  EXPECT_THAT(
      profile.functions[0].records,
      ElementsAre(Record::Body(0, 0, 1), Record::Position(0, high - 1, 5),
                  Record::Position(0, high, 1), Record::Target(2, 0, 4),
                  Record::Target(2, 1, 2), Record::Body(0, 1, 0),
                  Record::Body(0, 1, 1), Record::Position(6, 0, 3)));
  EXPECT_EQ(profile.functions[0].extras[5].checksum, 99);
}

TEST(Canonicalize, OrdersFamiliesOfAnySizeThatArriveMixed) {
  std::mt19937_64 random(1);
  for (uint32_t width = 1; width < 100; ++width) {
    SCOPED_TRACE(width);
    // Two callees, with `width` positions each.
    Profile profile;
    const SymbolId f = profile.symbols.Intern("f");
    RawVector<Record> mixed = {Record::Body(0, 0, f), Record::Body(0, 2, f),
                               Record::Body(0, 1, f)};
    RawVector<Record> expected = {mixed[0]};
    for (const uint32_t body : {2, 1}) {
      const uint32_t place = expected.size();
      expected.push_back(mixed[body]);
      for (uint32_t line = 0; line < width; ++line) {
        mixed.push_back(Record::Position(body, line, body + line));
        expected.push_back(Record::Position(place, line, body + line));
      }
    }
    std::shuffle(mixed.begin() + 3, mixed.end(), random);
    profile.functions.push_back({.records = mixed});
    Canonicalize(profile);
    ASSERT_EQ(profile.functions[0].records, expected);
  }
}

// In canonical order. Each record's count is its index.
RawVector<Record> RandomTree(uint32_t size, SymbolId symbol,
                             std::mt19937_64& random) {
  RawVector<Record> records = {Record::Body(0, 0, symbol)};
  std::vector<uint32_t> open_bodies = {0};
  for (uint32_t line = 0; records.size() < size;) {
    // Now and then, a family that is too large to be kept in order.
    for (int left = random() % (random() % 50 == 0 ? 500 : 6); left-- > 0;) {
      records.push_back(
          Record::Position(open_bodies.back(), MakeLocation(++line, 0), 0));
    }
    open_bodies.resize(1 + random() % open_bodies.size());
    records.push_back(
        Record::Body(open_bodies.back(), MakeLocation(++line, 0), symbol));
    open_bodies.push_back(records.size() - 1);
  }
  for (uint32_t i = 0; i < records.size(); ++i) records[i].count = i;
  return records;
}

// In a random order that still has parents before their children.
RawVector<Record> Shuffled(const RawVector<Record>& records,
                           std::mt19937_64& random) {
  std::vector<uint64_t> arrivals(records.size());
  for (uint32_t i = 1; i < records.size(); ++i)
    arrivals[i] = arrivals[records[i].parent] + 1 + random() % 1'000'000;
  std::vector<uint32_t> order(records.size());
  std::ranges::iota(order, 0);
  std::ranges::sort(order, {}, [&](uint32_t i) { return arrivals[i]; });
  std::vector<uint32_t> places(records.size());
  RawVector<Record> shuffled;
  for (const uint32_t i : order) {
    places[i] = shuffled.size();
    shuffled.push_back(records[i]);
    shuffled.back().parent = places[records[i].parent];
  }
  return shuffled;
}

TEST(Canonicalize, OrdersAGiantFunctionOnAnyNumberOfThreads) {
  std::mt19937_64 random(1);
  const RawVector<Record> expected = RandomTree(300'000, 0, random);
  const RawVector<Record> shuffled = Shuffled(expected, random);
  for (const int jobs : {1, 2, 8}) {
    Profile profile;
    profile.symbols.Intern("f");
    profile.functions.push_back({.records = shuffled});
    Canonicalize(profile, jobs);
    EXPECT_TRUE(profile.functions[0].records == expected) << jobs;
  }
}

TEST(RecordUnion, JoinsARepeatInItsFirstAdditionAtAnySize) {
  std::mt19937_64 random(1);
  for (const uint32_t size : {2, 100, 5000, 70'000, 130'000}) {
    RawVector<Record> expected = RandomTree(size, 0, random);
    expected[0].count = 7;
    RawVector<Record> added = expected;
    const uint32_t repeated = 1 + random() % (expected.size() - 1);
    added.push_back(expected[repeated]);
    expected[repeated].count *= 2;

    RecordUnion records;
    RawVector<uint32_t> places;
    records.Add(added, [](Count count, Count& sum) { sum += count; }, places);
    EXPECT_EQ(places.back(), repeated);
    EXPECT_TRUE(std::move(records).Finish() == expected) << size;
  }
}

TEST(ForEachPart, VisitsEachRecordOnceAndCutsOnlyLargeFunctions) {
  std::mt19937_64 random(1);
  Profile profile;
  std::vector<std::vector<int>> visits;
  for (const uint32_t size : {1, 100, 100'000, 50'000, 1, 100, 50'000}) {
    const SymbolId symbol = profile.symbols.Intern(absl::StrCat(visits.size()));
    profile.functions.push_back({.records = RandomTree(size, symbol, random)});
    visits.emplace_back(profile.functions.back().records.size());
  }
  ForEachPart(profile, /*jobs=*/3, [&](const FunctionPart& part, int) {
    std::vector<int>& seen = visits[part.function.symbol()];
    EXPECT_EQ(part.records().size() < seen.size(), seen.size() >= 50'000);
    for (const Record& record : part.records()) ++seen[record.count];
  });
  for (const std::vector<int>& seen : visits) EXPECT_THAT(seen, Each(1));
}

TEST(RemoveRecords, TakesSubtreesAndTheirTotals) {
  Profile profile = ToProfile(Outline(R"(
    f total=100
      1: 10 g:3
      2: g total=80
        1: 20
        2: h total=50
          1: 40)"));
  Function& function = profile.functions[0];
  RemoveRecords(function, [&](uint32_t i) {
    return function.records[i].count == 50 || function.records[i].is_target();
  });
  EXPECT_EQ(ToNaive(profile), Outline(R"(
    f total=50
      1: 10
      2: g total=30
        1: 20)"));
}

HotCounts NaiveReach(const std::vector<Count>& hottest_first, WideCount goal,
                     bool whole_groups) {
  HotCounts hot;
  WideCount sum = 0;
  for (const Count count : hottest_first) {
    const bool in_last_group =
        whole_groups && hot.num_counts != 0 && count == hot.min_count;
    if (sum >= goal && !in_last_group) break;
    sum += count;
    hot = {count, hot.num_counts + 1};
  }
  return hot;
}

TEST(Summarize, AgreesWithSortingAllCounts) {
  for (int seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937_64 random(seed);
    NaiveProfile naive;
    std::vector<Count> counts(seed % 50 == 20 ? 12'000 : random() % 300);
    WideCount total = 0;
    for (size_t i = 0; i < counts.size(); ++i) {
      const Count count = random() >> (63 - random() % (1 + seed % 64));
      NaiveBody& function = naive.functions[{absl::StrCat(i % 3), ""}];
      function.head_count = 5;
      (i % 2 != 0 ? function : function.inlined[{1, {"g", ""}}])
          .positions[i] = {count, {{{"t", ""}, 1234}}};
      total += counts[i] = std::min(count, kMaxGccCount);
    }
    std::ranges::sort(counts, std::greater());

    Summary expected = {Saturate(total, kMaxGccCount),
                        counts.empty() ? 0 : counts[0], counts.empty() ? 0U : 5,
                        counts.size(), naive.functions.size()};
    for (const uint32_t cutoff : kSummaryCutoffs) {
      expected.entries.push_back(
          {cutoff, NaiveReach(counts, total * cutoff / 1000000, true)});
    }
    const Statistics statistics =
        Summarize(ToProfile(naive), kMaxGccCount, /*jobs=*/3);
    EXPECT_EQ(statistics.summary, expected);
    EXPECT_EQ(statistics.saturated, expected.max_count == kMaxGccCount);
    for (size_t i = 0; i < 127; ++i) {
      ASSERT_EQ(statistics.working_set[i],
                NaiveReach(counts, total / 128 * (i + 1), false))
          << i;
    }
    EXPECT_EQ(statistics.working_set[127],
              NaiveReach(counts, total - total / 1024, false));
  }
}

}  // namespace
}  // namespace afdo
