#include "afdo/analysis/heat.h"

#include "afdo/formats/llvm/llvm_format.h"
#include "gcov_model/llvm_names.h"

namespace afdo {
namespace {

// The kind of the next record is unpredictable, so nothing branches on it.
void AddFunction(const Function& function, Overview& overview) {
  Heat* const heat = overview.heat.data();
  WideCount samples = 0;
  WideCount calls = 0;
  Count max_count = 0;
  uint64_t targets = 0;
  for (const Record& record : function.records) {
    const Count count = record.count & -Count{record.is_position()};
    samples += count;
    max_count = std::max(max_count, count);
    calls += record.count & -Count{record.is_target()};
    targets += record.is_target();
    heat[function.records[record.parent].symbol()].own += count;
    heat[record.symbol()].inlined_copies += record.is_body();
  }
  Heat& own = heat[function.symbol()];
  --own.inlined_copies;  // Its top-level body.
  own.samples = samples;
  own.max_count = max_count;
  own.head_count = function.head_count;
  own.is_function = true;
  overview.samples += samples;
  overview.calls += calls;
  overview.call_targets += targets;
}

}  // namespace

Count Overview::hot_threshold() const {
  constexpr uint32_t kHotCutoff = 990'000;
  return std::ranges::find(statistics.summary.entries, kHotCutoff,
                           &SummaryEntry::cutoff)
      ->hot.min_count;
}

Overview OverviewOf(const LoadedProfile& loaded, size_t symbol_count,
                    int jobs) {
  const Profile& profile = loaded.profile;
  Overview overview = {.heat = std::vector<Heat>(symbol_count)};
  ParallelFor(2, jobs, [&](size_t task, int) {
    if (task == 0) {
      overview.statistics =
          Summarize(profile, kMaxCount, std::max(1, jobs - 1));
      return;
    }
    for (const Function& function : profile.functions)
      AddFunction(function, overview);
  });
  for (const Heat& heat : overview.heat)
    overview.inlined_bodies += heat.inlined_copies;
  if (loaded.places) overview.statistics.summary.num_counts = *loaded.places;
  return overview;
}

void AccountForContexts(Profile& profile, int jobs, Overview& overview) {
  if (!profile.llvm.context_sensitive && !profile.llvm.pre_inlined) return;
  overview.statistics.summary.entries =
      SummarizeForLlvm(profile, jobs).summary.entries;
  for (const Function& function : profile.functions) {
    const SymbolId leaf = profile.symbols.Intern(
        LeafName(profile.symbols.name(function.symbol())));
    overview.heat.resize(profile.symbols.size());
    overview.heat[leaf].own +=
        std::exchange(overview.heat[function.symbol()].own, 0);
  }
}

std::vector<Ranked> Rank(const Overview& overview, const SymbolTable& symbols,
                         WideCount Heat::* measure, size_t limit) {
  std::vector<SymbolId> ids;
  for (SymbolId id = 0; id < overview.heat.size(); ++id) {
    if (overview.heat[id].*measure != 0) ids.push_back(id);
  }
  return Rank(overview, symbols, measure, limit, std::move(ids));
}

std::vector<Ranked> Rank(const Overview& overview, const SymbolTable& symbols,
                         WideCount Heat::* measure, size_t limit,
                         std::vector<SymbolId> ids) {
  const auto score = [&](SymbolId id) { return overview.heat[id].*measure; };
  KeepLargest(ids, limit, symbols, score);
  std::vector<Ranked> ranking;
  ranking.reserve(ids.size());
  WideCount so_far = 0;
  for (const SymbolId id : ids) {
    so_far += score(id);
    ranking.push_back({id, score(id), Share(score(id), overview.samples),
                       Share(so_far, overview.samples)});
  }
  return ranking;
}

}  // namespace afdo
