#include "afdo/analysis/gcda_view.h"

#include <algorithm>
#include <tuple>

namespace afdo {
namespace {

void AddCallSites(const std::vector<ValueSite>& sites, uint32_t index,
                  SymbolTable& symbols, RawVector<Record>& records) {
  for (uint32_t i = 0; i < sites.size(); ++i) {
    const uint32_t position = records.size();
    records.push_back(Record::Position(0, MakeLocation(i, index), 0));
    for (const auto [ident, count] : sites[i].values) {
      records.push_back(Record::Target(
          position, symbols.Intern(GcdaFunctionName(ident)), count));
    }
  }
}

}  // namespace

std::vector<ValueSite> ObservedValues(const GcdaFile& file,
                                      const CounterRecord& record,
                                      const CounterKind& kind) {
  std::vector<ValueSite> sites = file.ValueSitesOf(record);
  for (ValueSite& site : sites) {
    if (kind.rule == CounterRule::kTop4Calls)
      site.lost = std::exchange(site.total, 0) != 0;
    for (ValueCount& entry : site.values) {
      if (kind.rule == CounterRule::kTop4) entry.count /= 4;
      if (kind.rule == CounterRule::kTop4Calls)
        site.total = SaturatingAdd(site.total, entry.count);
    }
    std::ranges::sort(site.values, {}, [](const ValueCount& entry) {
      return std::pair(~entry.count, entry.value);
    });
  }
  return sites;
}

Profile ViewAsProfile(const GcdaTree& tree) {
  Profile profile;
  for (const auto& [path, file] : tree) {
    const FileId file_id = profile.symbols.InternFile(path);
    const CounterKinds kinds = CounterKindsOf(file.header.gcc());
    for (const GcdaFunction& function : file.functions) {
      if (function.placeholder) continue;
      RawVector<Record>& records = profile.functions.emplace_back().records;
      records.push_back(Record::Body(
          0, 0,
          profile.symbols.Intern(GcdaFunctionName(file, function), file_id)));
      for (const CounterRecord& record : file.RecordsOf(function)) {
        const CounterKind& kind = *kinds[record.index];
        if (kind.counter == Counter::kArcs) {
          const absl::Span<const Count> arcs = file.CountersOf(record);
          records.reserve(records.size() + arcs.size());
          for (uint32_t i = 0; i < arcs.size(); ++i)
            records.push_back(Record::Position(0, MakeLocation(i, 0), arcs[i]));
        } else if (kind.has_call_targets()) {
          AddCallSites(ObservedValues(file, record, kind), record.index,
                       profile.symbols, records);
        }
      }
    }
  }
  return profile;
}

std::vector<SummaryEntry> WorkingSetsOf(const GcdaSummary& summary) {
  std::vector<SummaryEntry> entries;
  auto bucket = summary.histogram.rbegin();
  WideCount sum = 0;
  uint64_t arcs = 0;
  for (const uint32_t cutoff : kSummaryCutoffs) {
    const WideCount goal = WideCount{summary.sum_all} * cutoff / 1'000'000;
    for (; bucket != summary.histogram.rend() && sum + bucket->sum < goal;
         ++bucket) {
      sum += bucket->sum;
      arcs += bucket->counters;
    }
    if (bucket == summary.histogram.rend()) break;
    // As the compiler does, take each arc of a bucket for its smallest.
    const Count each = std::max<Count>(bucket->min, 1);
    entries.push_back(
        {cutoff,
         {bucket->min,
          arcs + Saturate((goal - sum + each - 1) / each, bucket->counters)}});
  }
  return entries;
}

}  // namespace afdo
