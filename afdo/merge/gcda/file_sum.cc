#include "afdo/merge/gcda/file_sum.h"

#include <algorithm>

#include "afdo/base/status_macros.h"

namespace afdo {
namespace {

constexpr uint32_t kNotStored = CounterRecord::kNotStored;

template <typename T>
uint32_t Extend(std::vector<T>& items, uint32_t more) {
  items.resize(items.size() + more);
  return items.size() - more;
}

}  // namespace

void FileSum::Start(bool running_total) {
  outline_.Clear();
  running_total_ = running_total;
  summaries_ = {};
  begins_.clear();
  counters_.clear();
  sites_.clear();
  values_.clear();
  sorted_values_.clear();
  inexactness_ = {};
}

absl::Status FileSum::Add(const GcdaFile& file, const std::string& name,
                          Weight weight, bool fades) {
  AFDO_RETURN_IF_ERROR(outline_.Admit(file, name));
  fades_ = fades;
  begins_.resize(outline_.records().size(), kNotStored);
  counters_.reserve(file.counters.size());
  for (const GcdaSummary& summary : file.summaries)
    summaries_.Add(summary, weight);
  // A fading total may never count more than one run.
  const bool of_many_runs =
      (!file.summaries.empty() && file.summaries[0].runs > 1) ||
      (running_total_ && weight.fraction != 0);
  for (size_t i = 0; i < file.functions.size(); ++i) {
    uint32_t ours = outline_.functions()[i].records_begin;
    for (const CounterRecord& record : file.RecordsOf(file.functions[i])) {
      const uint32_t size = outline_.records()[ours].size;
      uint32_t& begin = begins_[ours++];
      if (!record.is_stored()) continue;
      const CounterKind& kind = *outline_.kinds()[record.index];
      if (kind.has_value_sites()) {
        if (begin == kNotStored) begin = Extend(sites_, size);
        AddSites(kind.rule, file.CountersOf(record), weight, of_many_runs,
                 begin);
      } else {
        if (begin == kNotStored) begin = Extend(counters_, size);
        AddCounters(kind.rule, file.CountersOf(record), weight, begin);
      }
    }
  }
  return absl::OkStatus();
}

void FileSum::AddCounters(CounterRule rule, absl::Span<const Count> counters,
                          Weight weight, uint32_t begin) {
  WeightedCount* ours = &counters_[begin];
  const bool fades = fades_;
  for (const Count counter : counters) {
    if (rule == CounterRule::kAdd) {
      ours->Add(counter, weight, fades);
    } else if (rule == CounterRule::kOr) {
      ours->sum |= counter;
    } else {
      ours->sum = SmallestNonZero(ours->sum, counter);
    }
    ++ours;
  }
}

void FileSum::AddSites(CounterRule rule, absl::Span<const Count> counters,
                       Weight weight, bool of_many_runs, uint32_t site) {
  for (; !counters.empty(); ++site) {
    counters = DecodeValueSite(rule, counters, scratch_);
    sites_[site].total.Add(scratch_.total, weight, fades_);
    sites_[site].lost |= scratch_.lost;
    // Before GCC 10, a table does not tell whether it was cut.
    sites_[site].accumulates |=
        of_many_runs &&
        (scratch_.lost || (running_total_ && outline_.header().gcc() < 10));
    for (const auto [value, count] : scratch_.values)
      values_[{site, value}].Add(count, weight, fades_);
  }
}

double FileSum::HottestArc() const {
  double hottest = 0;
  for (size_t i = 0; i < begins_.size(); ++i) {
    const auto [index, size] = outline_.records()[i];
    if (outline_.kinds()[index]->counter != Counter::kArcs ||
        begins_[i] == kNotStored) {
      continue;
    }
    for (const WeightedCount& arc :
         absl::MakeSpan(&counters_[begins_[i]], size)) {
      hottest = std::max(hottest, Weight{arc.sum, arc.remainder}.ToDouble());
    }
  }
  return hottest;
}

inline Count FileSum::Round(const WeightedCount& count) {
  // A weight such as 0.1 is inexact, so its whole products are a little off.
  constexpr uint64_t kNoise = uint64_t{1} << 44;
  if (count.remainder == 0 && count.sum <= kMaxGccCount) return count.sum;
  inexactness_.saturated |= count.sum > kMaxGccCount;
  inexactness_.rounded |= count.remainder + kNoise > 2 * kNoise ||
                          (count.sum == 0 && count.remainder <= kNoise);
  return count.Rounded();
}

void FileSum::FinishRecord(uint32_t record, GcdaFile& file) {
  const auto [index, size] = outline_.records()[record];
  const uint32_t begin = begins_[record];
  if (begin == kNotStored) {
    file.records.push_back({index, size, kNotStored});
    return;
  }
  const CounterKind& kind = *outline_.kinds()[index];
  const auto start = static_cast<uint32_t>(file.counters.size());
  if (kind.has_value_sites()) {
    auto value = std::ranges::lower_bound(
        sorted_values_, begin, {}, [](auto& of) { return of.first.first; });
    for (uint32_t site = begin; site < begin + size; ++site) {
      scratch_.total = Round(sites_[site].total);
      scratch_.lost = sites_[site].lost;
      scratch_.values.clear();
      for (; value != sorted_values_.end() && value->first.first == site;
           ++value) {
        scratch_.values.push_back({value->first.second, value->second});
      }
      if (sites_[site].accumulates) ChargeForOverflow(kind.rule, scratch_);
      EncodeValueSite(kind.rule, scratch_, file.counters);
    }
  } else {
    file.counters.resize(start + size);
    std::ranges::transform(
        absl::MakeSpan(&counters_[begin], size), &file.counters[start],
        [&](const WeightedCount& count) {
          return kind.rule == CounterRule::kAdd ? Round(count) : count.sum;
        });
  }
  file.records.push_back(
      {index, static_cast<uint32_t>(file.counters.size() - start), start});
}

Inexactness FileSum::Finish(GcdaFile& file) {
  for (const auto& [value, count] : values_)
    sorted_values_.emplace_back(value, count.Rounded());
  std::ranges::sort(sorted_values_);

  file.Clear();
  file.header = outline_.header();
  file.summaries = summaries_.Finish();
  inexactness_.sum_max_saturated = file.header.gcc() >= 9 &&
                                   !file.summaries.empty() &&
                                   file.summaries[0].sum_max > UINT32_MAX;
  file.indexes = outline_.indexes();
  for (const GcdaFunction& known : outline_.functions()) {
    GcdaFunction& function = file.functions.emplace_back(known);
    function.records_begin = file.records.size();
    for (uint32_t i = known.records_begin; i < known.records_end; ++i)
      FinishRecord(i, file);
    function.records_end = file.records.size();
  }
  return inexactness_;
}

}  // namespace afdo
