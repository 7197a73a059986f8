#include "afdo/merge/gcda/gcda_merge.h"

#include <algorithm>
#include <mutex>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/gcda/gcda_reader.h"
#include "afdo/formats/gcda/gcda_tree.h"
#include "afdo/formats/gcda/gcda_writer.h"
#include "afdo/testing/sandbox.h"
#include "afdo/testing/status_matchers.h"

namespace afdo {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Counts = std::vector<Count>;

// Positions of functions in the files of testdata/gcda/src.
constexpr size_t kCallOps = 1;
constexpr size_t kCopyBytes = 47;
constexpr size_t kDivUnion = 49;
constexpr size_t kDivFlip = 51;
constexpr size_t kModulo = 53;

std::string Fixture(int gcc, absl::string_view tree) {
  return absl::StrCat("testdata/gcda/gcc", gcc, "/", tree);
}

absl::StatusOr<GcdaTree> Merge(const std::vector<MergeInput>& inputs,
                               const MergeOptions& options = {},
                               const GcdaScaling& scaling = {}) {
  AFDO_ASSIGN_OR_RETURN(InputSet found,
                        FindInputs(inputs, options, Kind::kGcda));
  GcdaMerge merge(found, options, {scaling});
  AFDO_RETURN_IF_ERROR(merge.Plan());
  const std::vector<std::string> paths = merge.paths();
  GcdaTree tree;
  std::mutex mutex;
  const auto keep = [&](size_t index, const GcdaFile& file) {
    const std::lock_guard lock(mutex);
    tree[paths[index]] = file;
    return absl::OkStatus();
  };
  AFDO_RETURN_IF_ERROR(merge.Run(keep).status());
  return tree;
}

GcdaTree MergeRuns(int gcc, const std::string& directory,
                   absl::string_view runs, int jobs = 1) {
  std::vector<MergeInput> inputs;
  for (const char run : runs) inputs.push_back({Fixture(gcc, directory + run)});
  return Unwrap(Merge(inputs, {.jobs = jobs}));
}

std::string Bytes(const GcdaFile& file) {
  RawVector<char> buffer;
  return std::string(EncodeGcda(file, buffer));
}

std::string Bytes(const GcdaTree& tree) {
  std::string bytes;
  for (const auto& [path, file] : tree) bytes += path + Bytes(file);
  return bytes;
}

// "-420: 17x37 18x37".
std::string Text(const ValueSite& site) {
  std::string text = absl::StrCat(site.lost ? "-" : "", site.total, ":");
  for (const auto [value, count] : site.values)
    absl::StrAppend(&text, " ", value, "x", count);
  return text;
}

std::string SiteText(const GcdaFile& file, size_t function, uint32_t index,
                     size_t site = 0) {
  const auto records = file.RecordsOf(file.functions.at(function));
  return Text(file.ValueSitesOf(
                      *std::ranges::find(records, index, &CounterRecord::index))
                  .at(site));
}

// Compares with what libgcov accumulated over the same `runs`. Of a site whose
// table overflowed in the merge, only the total can be the same.
void ExpectAsLibgcov(const GcdaFile& ours, const GcdaFile& theirs,
                     const std::vector<GcdaFile>& runs) {
  EXPECT_EQ(ours.header, theirs.header);
  EXPECT_EQ(ours.summaries, theirs.summaries);
  EXPECT_EQ(ours.indexes, theirs.indexes);
  ASSERT_EQ(ours.functions.size(), theirs.functions.size());
  ASSERT_EQ(ours.records.size(), theirs.records.size());
  const int gcc = ours.header.gcc();
  for (size_t i = 0; i < ours.records.size(); ++i) {
    const CounterKind& kind = *CounterKindsOf(gcc)[theirs.records[i].index];
    SCOPED_TRACE(absl::StrCat(kind.name, " record ", i));
    if (!kind.has_value_sites()) {
      EXPECT_EQ(ours.records[i].size, theirs.records[i].size);
      EXPECT_THAT(
          ours.CountersOf(ours.records[i]),
          ::testing::ElementsAreArray(theirs.CountersOf(theirs.records[i])));
      continue;
    }
    const bool calls = kind.counter == Counter::kCallTargets;
    const size_t capacity = calls || gcc == 10 ? 4 : gcc < 10 ? 1 : 32;
    const auto our_sites = ours.ValueSitesOf(ours.records[i]);
    const auto their_sites = theirs.ValueSitesOf(theirs.records[i]);
    ASSERT_EQ(our_sites.size(), their_sites.size());
    for (size_t s = 0; s < our_sites.size(); ++s) {
      std::map<int64_t, Count> sums;
      for (const GcdaFile& run : runs) {
        const ValueSite site = run.ValueSitesOf(run.records[i])[s];
        for (const auto [value, count] : site.values) sums[value] += count;
      }
      ValueSite expected = their_sites[s];
      if (sums.size() > capacity) {
        expected.lost = gcc >= 10;
        expected.values.clear();
        for (const auto& [value, count] : sums)
          expected.values.push_back({value, count});
      }
      // libgcov keeps only the last run's evictions.
      if (calls && expected.total != 0) expected.total = our_sites[s].total;
      std::ranges::sort(expected.values, {}, &ValueCount::value);
      std::ranges::stable_sort(expected.values, std::greater(),
                               &ValueCount::count);
      expected.values.resize(std::min(capacity, expected.values.size()));
      EXPECT_EQ(Text(our_sites[s]), Text(expected));
    }
  }
}

void ExpectAsLibgcov(const GcdaTree& ours, int gcc,
                     const std::string& directory, const std::string& runs) {
  const GcdaTree theirs = Unwrap(LoadGcdaTree(Fixture(gcc, directory + runs)));
  ASSERT_EQ(ours.size(), theirs.size());
  for (const auto& [path, file] : theirs) {
    SCOPED_TRACE(absl::StrCat(directory, runs, "/", path));
    std::vector<GcdaFile> inputs;
    for (const char run : runs) {
      inputs.push_back(
          Unwrap(LoadGcdaTree(Fixture(gcc, directory + run))).at(path));
    }
    ExpectAsLibgcov(ours.at(path), file, inputs);
  }
}

class EachGccTest : public ::testing::TestWithParam<int> {};

TEST_P(EachGccTest, MatchesLibgcov) {
  const int gcc = GetParam();
  for (const char* runs : {"a", "aa", "ab", "ba", "abc"})
    ExpectAsLibgcov(MergeRuns(gcc, "", runs), gcc, "", runs);
  ExpectAsLibgcov(Unwrap(Merge({{.path = Fixture(gcc, "a"), .weight = {2}}})),
                  gcc, "", "aa");
  if (gcc <= 9) {
    ExpectAsLibgcov(MergeRuns(gcc, "icall_topn/", "ab"), gcc, "icall_topn/",
                    "ab");
  }
}

TEST_P(EachGccTest, DependsOnNoOrderOrThreads) {
  const std::string expected = Bytes(MergeRuns(GetParam(), "", "abc"));
  for (std::string runs = "abc"; std::ranges::next_permutation(runs).found;)
    EXPECT_TRUE(Bytes(MergeRuns(GetParam(), "", runs, 3)) == expected) << runs;
}

TEST_P(EachGccTest, KeepsTheHottestValuesOfATableThatOverflows) {
  const int gcc = GetParam();
  const GcdaFile work = MergeRuns(gcc, "", "ab").at("lib/work.gcda");
  if (gcc <= 9) {
    // Run a kept 11 with a lead of 80, and run b 12 with one of 120.
    EXPECT_EQ(SiteText(work, kDivFlip, 3), "250: 12x120");
  } else if (gcc == 10) {
    EXPECT_EQ(SiteText(work, kModulo, 3), "-250: 8x300 7x200 9x200 16x100");
    EXPECT_EQ(SiteText(work, kCopyBytes, 3), "-250: 32x152 33x152 8x100 9x100");
  } else {
    // Run a saw 1 to 20 ever more often, and run b 17 to 36 ever less.
    EXPECT_EQ(SiteText(work, kDivUnion, 3),
              "-420: 17x37 18x37 19x37 20x37 16x16 21x16 15x15 22x15 14x14 "
              "23x14 13x13 24x13 12x12 25x12 11x11 26x11 10x10 27x10 9x9 28x9 "
              "8x8 29x8 7x7 30x7 6x6 31x6 5x5 32x5 4x4 33x4 3x3 34x3");
    const GcdaTree again =
        Unwrap(Merge({{Fixture(gcc, "ab")}, {Fixture(gcc, "a")}}));
    EXPECT_THAT(SiteText(again.at("lib/work.gcda"), kDivUnion, 3),
                ::testing::StartsWith("-630: 20x57 19x56 18x55 17x54 "));
  }
  if (gcc == 9) {
    EXPECT_EQ(SiteText(MergeRuns(gcc, "icall_topn/", "ab").at("main.gcda"),
                       kCallOps, 8, 1),
              "221: 856419219x5 1150548472x5 1252486269x5 1021717919x4");
  }
}

// Damage is refused, or gives a file that can be read again.
TEST_P(EachGccTest, SurvivesEveryTruncationAndByteFlip) {
  const std::string good = Unwrap(ReadFile(Fixture(GetParam(), "a/main.gcda")));
  const auto read = [](const std::string& bytes, GcdaFile& file) {
    Input input = Input::FromBytes("in", bytes);
    return ReadGcda(input, file);
  };
  GcdaFile original;
  ASSERT_OK(read(good, original));
  const auto merges = [&](const std::string& bytes) {
    GcdaFile file;
    FileSum sum;
    if (!read(bytes, file).ok()) return false;
    EXPECT_OK(sum.Add(file, "damaged", {3, 1}));
    const bool same_build = sum.Add(original, "original", {}).ok();
    sum.Finish(file);
    EXPECT_OK(read(Bytes(file), file));
    return same_build;
  };
  for (size_t size = 0; size < good.size(); ++size) {
    EXPECT_FALSE(merges(good.substr(0, size))) << size;
    for (const int mask : {0x01, 0x80, 0xff}) {
      std::string flipped = good;
      flipped[size] = static_cast<char>(flipped[size] ^ mask);
      merges(flipped);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, EachGccTest,
                         ::testing::Range(kOldestGcdaGcc, kNewestGcdaGcc + 1));

// A file of GCC 12 with a function for each list of arcs. An empty list makes a
// placeholder.
GcdaFile Arcs(const std::vector<Counts>& functions) {
  GcdaFile file = {.header = {.version = 0x4232322a, .stamp = 5, .checksum = 6},
                   .summaries = {{.runs = 1, .sum_max = 10}},
                   .indexes = 1};
  for (const Counts& arcs : functions) {
    const auto first = static_cast<uint32_t>(file.records.size());
    const auto ident = static_cast<uint32_t>(100 + file.functions.size());
    file.functions.push_back(
        {arcs.empty(), ident, 1, 2, first, first + !arcs.empty()});
    if (arcs.empty()) continue;
    file.records.push_back({0, static_cast<uint32_t>(arcs.size()),
                            static_cast<uint32_t>(file.counters.size())});
    file.counters.insert(file.counters.end(), arcs.begin(), arcs.end());
  }
  return file;
}

class GcdaMergeTest : public SandboxTest {
 protected:
  MergeInput Put(const std::string& name, const GcdaFile& file,
                 double weight = 1) const {
    Write(name, Bytes(file));
    return {.path = Path(name.substr(0, name.find('/'))),
            .weight = Unwrap(Weight::FromDouble(weight))};
  }
};

TEST_F(GcdaMergeTest, APlaceholderKeepsTheOtherSidesData) {
  const GcdaTree tree = Unwrap(Merge({Put("a", Arcs({{}, {1, 2}, {3}, {}})),
                                      Put("b", Arcs({{7}, {}, {30}, {}}))}));
  GcdaFile expected = Arcs({{7}, {1, 2}, {33}, {}});
  expected.summaries = {{.runs = 2, .sum_max = 20}};
  EXPECT_EQ(Bytes(tree.at("")), Bytes(expected));
}

TEST_F(GcdaMergeTest, AFileThatSomeTreesLackIsCarriedOverWeighted) {
  Put("a/only.gcda", Arcs({{5}}));
  const GcdaTree tree = Unwrap(Merge(
      {Put("a/both.gcda", Arcs({{1}}), 3), Put("b/both.gcda", Arcs({{10}}))}));
  EXPECT_THAT(tree.at("both.gcda").counters, ElementsAre(13));
  EXPECT_THAT(tree.at("only.gcda").counters, ElementsAre(15));
  EXPECT_EQ(tree.at("only.gcda").summaries.at(0).runs, 3);
}

TEST_F(GcdaMergeTest, RoundsOnceAndNeverToZero) {
  const std::vector<MergeInput> inputs(1000, Put("a", Arcs({{3, 0}}), 0.001));
  EXPECT_THAT(Unwrap(Merge(inputs, {.jobs = 3}, {.scale = 1})).at("").counters,
              ElementsAre(3, 0));
  EXPECT_THAT(Unwrap(Merge({inputs[0]}, {}, {.scale = 1})).at("").counters,
              ElementsAre(1, 0));
}

TEST_F(GcdaMergeTest, SumsSaturate) {
  GcdaFile file = Arcs({{kMaxGccCount - 1, 1}});
  file.summaries = {{.runs = 0xc0000000, .sum_max = 0xc0000000}};
  GcdaFile expected = Arcs({{kMaxGccCount, 4}});
  expected.summaries = {{.runs = UINT32_MAX, .sum_max = UINT32_MAX}};
  EXPECT_EQ(Bytes(Unwrap(Merge({Put("a", file, 3), Put("b", file)})).at("")),
            Bytes(expected));
}

TEST_F(GcdaMergeTest, ScalesAndNormalizes) {
  const std::vector<MergeInput> inputs = {Put("a", Arcs({{30, 10}}), 3),
                                          Put("b", Arcs({{0, 400}}))};
  const auto counters = [&](bool normalize, const GcdaScaling& scaling) {
    return Unwrap(Merge(inputs, {.normalize = normalize}, scaling))
        .at("")
        .counters;
  };
  EXPECT_THAT(counters(false, {.scale = 2.0 / 3}), ElementsAre(60, 287));
  EXPECT_THAT(counters(false, {.hottest_arc = 43}), ElementsAre(9, 43));
  EXPECT_THAT(counters(true, {}), ElementsAre(900, 700));
}

TEST_F(GcdaMergeTest, KeepsASummaryForEachProgramOfGcc7) {
  GcdaFile a = Unwrap(LoadGcdaTree(Fixture(7, "a/main.gcda"))).at("");
  GcdaFile b = a;
  b.summaries.insert(b.summaries.begin(), b.summaries[0])->checksum = ~0U;
  const GcdaFile merged = Unwrap(Merge({Put("a", a), Put("b", b)})).at("");
  EXPECT_THAT(
      merged.summaries,
      ElementsAre(
          Unwrap(LoadGcdaTree(Fixture(7, "aa/main.gcda"))).at("").summaries[0],
          b.summaries[0]));
}

TEST_F(GcdaMergeTest, StampsMustAgreeOnlyBeforeGcc12) {
  GcdaFile a = Arcs({{1}});
  GcdaFile b = a;
  b.header.stamp = 9;
  EXPECT_EQ(Unwrap(Merge({Put("a", a), Put("b", b)})).at("").header.stamp, 9);
  EXPECT_EQ(Unwrap(Merge({Put("b", b), Put("a", a)})).at("").header.stamp, 9);
  a.header.version = b.header.version = 0x4231342a;
  EXPECT_THAT(Merge({Put("a", a), Put("b", b)}),
              FailsWith("the stamp is 0x00000009, but in"));
}

TEST_F(GcdaMergeTest, AnotherBuildIsAnErrorOrIsLeftOutWhole) {
  const std::pair<void (*)(GcdaFile&), const char*> cases[] = {
      {[](GcdaFile& f) { f.header.version += 256; }, "the version is GCC 12.3"},
      {[](GcdaFile& f) { f.header.order = std::endian::big; }, "is big-endian"},
      {[](GcdaFile& f) { ++f.header.checksum; }, "the checksum is 0x00000007"},
      {[](GcdaFile& f) { ++f.functions[1].ident; }, "function #2 is 102"},
      {[](GcdaFile& f) { ++f.functions[1].cfg_checksum; },
       "the control flow checksum of function 101"},
      {[](GcdaFile& f) { ++f.functions[1].lineno_checksum; },
       "the line checksum of function 101"},
      {[](GcdaFile& f) { f.records[1].size = 1; },
       "the number of 'arcs' counters of function 101 is 1"},
      {[](GcdaFile& f) { f.functions.pop_back(); }, "number of functions is 1"},
      {[](GcdaFile& f) { f.indexes = 3; }, "the set of counter kinds"}};
  const MergeInput a = Put("a/z.gcda", Arcs({{1}, {2, 3}}));
  const MergeInput b = Put("b/z.gcda", Arcs({{1}, {2, 3}}));
  Put("odd/first.gcda", Arcs({{1}}));
  for (const auto& [change, message] : cases) {
    GcdaFile file = Arcs({{100}, {200, 300}});
    change(file);
    const MergeInput odd = Put("odd/z.gcda", file);
    EXPECT_THAT(std::string(Merge({a, odd}).status().message()),
                ::testing::AllOf(HasSubstr("odd/z.gcda: "), HasSubstr(message),
                                 HasSubstr("/a/z.gcda")));
    for (const std::vector<MergeInput>& inputs :
         {std::vector{a, b, odd}, std::vector{odd, a, b}}) {
      const GcdaTree tree =
          Unwrap(Merge(inputs, {.jobs = 2, .failure_mode = FailureMode::kAll}));
      EXPECT_EQ(tree.size(), 1);
      EXPECT_THAT(tree.at("z.gcda").counters, ElementsAre(2, 4, 6));
    }
  }
}

TEST_F(GcdaMergeTest, OfTwoBuildsTheBetterSampledStays) {
  const MergeInput a = Put("a", Arcs({{1}}));
  const MergeInput b = Put("b", Arcs({{5, 6}}));
  for (const auto& inputs : {std::vector{a, b}, std::vector{b, a}}) {
    EXPECT_THAT(Unwrap(Merge(inputs, {.failure_mode = FailureMode::kAll}))
                    .at("")
                    .counters,
                ElementsAre(5, 6));
  }
}

}  // namespace
}  // namespace afdo
