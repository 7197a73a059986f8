#include "afdo/analysis/comparison.h"

#include <cmath>
#include <tuple>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/llvm/hashed_names.h"
#include "afdo/merge/remap.h"

namespace afdo {
namespace {

// Compilers round 99% of the total down, which would give a profile and ten
// times itself different hot functions.
Count ExactHotThreshold(const Side& side) {
  const Count rounded = side.overview.hot_threshold();
  if (rounded == 0) return 1;
  WideCount covered = 0;
  Count next = 0;
  for (const Function& function : side.loaded.profile.functions) {
    for (const Record& record : function.records) {
      const Count count = record.count & -Count{record.is_position()};
      const Count hot = -Count{count >= rounded};
      covered += count & hot;
      next = std::max(next, count & ~hot);
    }
  }
  return covered * 100 >= side.overview.samples * 99 ? rounded : next;
}

// For each position with calls, its most called target's record, and all calls.
struct Site {
  uint32_t main = 0;
  WideCount calls = 0;
  bool tied = false;
};

absl::flat_hash_map<uint32_t, Site> SitesOf(const Function& function) {
  absl::flat_hash_map<uint32_t, Site> sites;
  for (uint32_t i = 1; i < function.records.size(); ++i) {
    const Record& record = function.records[i];
    if (!record.is_target() || record.count == 0) continue;
    Site& site = sites[record.parent];
    const Count most = site.main == 0 ? 0 : function.records[site.main].count;
    site.calls += record.count;
    if (record.count >= most) site.tied = record.count == most;
    if (record.count > most) site.main = i;
  }
  return sites;
}

// A profile that only calls a function does not know its file.
bool IsSameCallee(const SymbolTable& symbols, SymbolId a, SymbolId b) {
  return a == b || (symbols.name(a) == symbols.name(b) &&
                    (symbols.file(a) == kNoFile || symbols.file(b) == kNoFile));
}

void FindChangedSites(const SymbolTable& symbols, const Function& before,
                      const Function& after,
                      const std::vector<uint32_t>& places,
                      std::vector<CallSiteChange>& changes) {
  const auto describe = [](const Function& function, const Site& site) {
    const Record& target = function.records[site.main];
    return MainTarget{target.symbol(), target.count,
                      Share(target.count, site.calls)};
  };
  const absl::flat_hash_map<uint32_t, Site> old_sites = SitesOf(before);
  for (const auto& [position, site] : SitesOf(after)) {
    const auto old = old_sites.find(places[position]);
    if (old == old_sites.end() || old->second.tied || site.tied) continue;
    const CallSiteChange change = {
        &after, position, describe(before, old->second), describe(after, site)};
    if (!IsSameCallee(symbols, change.before.symbol, change.after.symbol))
      changes.push_back(change);
  }
}

// Adds to `places` the targets that only one side knows the file of.
void MatchTargetsByName(const SymbolTable& symbols, const Function& before,
                        const Function& after, std::vector<uint32_t>& places) {
  absl::flat_hash_map<std::pair<uint32_t, absl::string_view>, uint32_t> open;
  for (uint32_t i = 1; i < places.size(); ++i) {
    const Record& record = after.records[i];
    if (record.is_target() && places[i] == RecordIndex::kAbsent &&
        places[record.parent] != RecordIndex::kAbsent && record.count != 0)
      open[{places[record.parent], symbols.name(record.symbol())}] = i;
  }
  if (open.empty()) return;
  const absl::flat_hash_set<uint32_t> taken(places.begin(), places.end());
  for (uint32_t i = 1; i < before.records.size(); ++i) {
    const Record& record = before.records[i];
    if (!record.is_target() || taken.contains(i)) continue;
    const auto found =
        open.find(std::pair(record.parent, symbols.name(record.symbol())));
    if (found != open.end() &&
        IsSameCallee(symbols, record.symbol(),
                     after.records[found->second].symbol()))
      places[found->second] = i;
  }
}

// Orders two positions by their places, since the order of records in a sum
// depends on timing.
bool ComesFirst(const SymbolTable& symbols, const Function& function,
                uint32_t a, uint32_t b) {
  while (a != b && a != 0 && b != 0) {
    const Record& one = function.records[a];
    const Record& other = function.records[b];
    if (one.location != other.location) return one.location < other.location;
    if (one.is_body() && one.symbol() != other.symbol())
      return symbols.Less(one.symbol(), other.symbol());
    a = one.parent;
    b = other.parent;
  }
  return a == 0 && b != 0;
}

void ComparePositions(const CompareOptions& options, Comparison& result) {
  const Profile& before = result.before.loaded.profile;
  const Profile& after = result.after.loaded.profile;
  const std::vector<uint32_t> old_index = FunctionsBySymbol(before);
  std::vector<SmallerShares> shares(
      options.jobs,
      {result.before.overview.samples, result.after.overview.samples});
  std::vector<SmallerShares> calls(options.jobs, {result.before.overview.calls,
                                                  result.after.overview.calls});
  std::vector<std::vector<CallSiteChange>> changes(after.functions.size());
  ForEachFunction(after, options.jobs, [&](size_t index, int worker) {
    const Function& function = after.functions[index];
    if (old_index[function.symbol()] == RecordIndex::kAbsent) return;
    const Function& old = before.functions[old_index[function.symbol()]];
    std::vector<uint32_t> places = RecordIndex(old).Match(function);
    if (result.symbols().file_count() > 1)
      MatchTargetsByName(result.symbols(), old, function, places);
    SmallerShares sum = shares[worker];
    SmallerShares call_sum = calls[worker];
    for (size_t i = 1; i < places.size(); ++i) {
      const Record& record = function.records[i];
      if (places[i] == RecordIndex::kAbsent || record.is_body()) continue;
      (record.is_target() ? call_sum : sum)
          .Add(old.records[places[i]].count, record.count);
    }
    shares[worker] = sum;
    calls[worker] = call_sum;
    FindChangedSites(result.symbols(), old, function, places, changes[index]);
  });
  for (size_t i = 1; i < shares.size(); ++i) {
    shares[0].Join(shares[i]);
    calls[0].Join(calls[i]);
  }
  result.overlap.by_position = shares[0].Sum();
  result.overlap.by_call = calls[0].SumIfAny();

  std::vector<CallSiteChange>& sites = result.call_sites.items;
  for (const std::vector<CallSiteChange>& some : changes)
    sites.insert(sites.end(), some.begin(), some.end());
  std::ranges::sort(sites, [&](const auto& a, const auto& b) {
    if (a.after.calls != b.after.calls) return a.after.calls > b.after.calls;
    if (a.function == b.function)
      return ComesFirst(result.symbols(), *a.function, a.position, b.position);
    return result.symbols().Less(a.function->symbol(), b.function->symbol());
  });
  result.call_sites.count = sites.size();
  sites.resize(std::min(sites.size(), options.limit));
}

size_t CountMoved(const Comparison& result) {
  const SymbolTable& symbols = result.symbols();
  if (symbols.file_count() == 1) return 0;
  absl::flat_hash_set<absl::string_view> gone;
  for (const SymbolId id : result.gone.items) gone.insert(symbols.name(id));
  return std::ranges::count_if(result.added.items, [&](SymbolId id) {
    return gone.contains(symbols.name(id));
  });
}

// Returns, for each symbol, whether it is one of a pair.
std::vector<bool> PairRenamed(Comparison& result) {
  result.renamed =
      FindRenamed(result.before.loaded.profile, result.after.loaded.profile,
                  result.gone.items, result.added.items);
  std::vector<RenamedFunction>& pairs = result.renamed.functions;
  const auto heat = [&](const RenamedFunction& pair) {
    return result.before.ShareOf(pair.before) +
           result.after.ShareOf(pair.after);
  };
  std::ranges::sort(pairs, [&](const auto& a, const auto& b) {
    return heat(a) != heat(b) ? heat(a) > heat(b)
                              : result.symbols().Less(a.before, b.before);
  });
  std::vector<bool> paired(result.symbols().size());
  for (const RenamedFunction& pair : pairs)
    paired[pair.before] = paired[pair.after] = true;
  return paired;
}

void CompareFunctions(const CompareOptions& options, Comparison& result) {
  // Above the rounding errors of equal shares, and below one sample in 10^12.
  constexpr double kLeastChange = 1e-14;
  SmallerShares shares(result.before.overview.samples,
                       result.after.overview.samples);
  for (SymbolId id = 0; id < result.symbols().size(); ++id) {
    const Heat& before = result.before.overview.heat[id];
    const Heat& after = result.after.overview.heat[id];
    shares.Add(before.samples, after.samples);
    if (before.is_function != after.is_function) {
      (after.is_function ? result.added : result.gone).items.push_back(id);
    } else if (const double change = result.ChangeOf(id);
               std::abs(change) > kLeastChange) {
      (change > 0 ? result.gained : result.lost).items.push_back(id);
    }
    const bool was_hot = before.max_count >= result.before.hot_threshold;
    const bool is_hot = after.max_count >= result.after.hot_threshold;
    if (was_hot != is_hot)
      (is_hot ? result.became_hot : result.no_longer_hot).items.push_back(id);
  }
  result.overlap.by_function = shares.Sum();
  result.moved = CountMoved(result);
  const std::vector<bool> is_renamed = PairRenamed(result);
  for (Top<SymbolId>* list :
       {&result.gained, &result.lost, &result.added, &result.gone,
        &result.became_hot, &result.no_longer_hot}) {
    if (options.renamed_apart)
      std::erase_if(list->items, [&](SymbolId id) { return is_renamed[id]; });
    list->count = list->items.size();
    KeepLargest(list->items, options.limit, result.symbols(),
                [&](SymbolId id) { return std::abs(result.ChangeOf(id)); });
  }
}

// Gives the hashes in `profile` the names that `other` knows for them.
absl::Status NameHashes(Profile& profile, const Profile& other, int jobs) {
  if (!profile.llvm.hashed_names) return absl::OkStatus();
  profile.symbols.Import(other.symbols);
  return RemapSymbols(profile, NamesOfHashes(profile.symbols), jobs);
}

}  // namespace

double Comparison::RenamedShare() const {
  WideCount was = 0;
  WideCount is = 0;
  for (const RenamedFunction& pair : renamed.functions) {
    was += before.overview.heat[pair.before].samples;
    is += after.overview.heat[pair.after].samples;
  }
  return std::min(1.0, std::max(Share(was, before.overview.samples),
                                Share(is, after.overview.samples)));
}

std::string WhatItCounts(const LoadedProfile& loaded) {
  if (!loaded.method.empty()) return loaded.method;
  if (loaded.kind != Kind::kSampled) return FactsOf(loaded.kind).id;
  const LlvmTraits& llvm = loaded.profile.llvm;
  return absl::StrCat("sampled by ", llvm.probe_based ? "pseudo-probe" : "line",
                      llvm.context_sensitive ? " and calling context" : "");
}

absl::Status CheckComparable(absl::string_view path, absl::string_view counts,
                             absl::string_view other_path,
                             absl::string_view other_counts) {
  if (counts == other_counts) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(path, " is ", counts, " and ", other_path, " is ",
                   other_counts, "; the two kinds cannot be compared"));
}

absl::StatusOr<Comparison> Compare(LoadedProfile before, LoadedProfile after,
                                   const CompareOptions& options) {
  AFDO_RETURN_IF_ERROR(CheckComparable(before.path, WhatItCounts(before),
                                       after.path, WhatItCounts(after)));
  const int jobs = options.jobs;
  if (options.ignore_files || before.lacks_files || after.lacks_files) {
    AFDO_RETURN_IF_ERROR(DropFiles(before.profile, jobs));
    AFDO_RETURN_IF_ERROR(DropFiles(after.profile, jobs));
  }
  AFDO_RETURN_IF_ERROR(NameHashes(before.profile, after.profile, jobs));
  AFDO_RETURN_IF_ERROR(NameHashes(after.profile, before.profile, jobs));
  MoveToTable(after.profile, before.profile.symbols, jobs);
  Comparison result = {{std::move(before)}, {std::move(after)}};
  const size_t symbol_count = result.symbols().size();
  ParallelFor(2, jobs, [&](size_t index, int) {
    Side& side = index == 0 ? result.before : result.after;
    side.overview = OverviewOf(side.loaded, symbol_count, jobs);
    side.hot_threshold = ExactHotThreshold(side);
  });
  CompareFunctions(options, result);
  ComparePositions(options, result);
  return result;
}

}  // namespace afdo
