#include "afdo/merge/instr/sum.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "afdo/base/status_macros.h"

namespace afdo::instr {
namespace {

// Real places end below this one, from which nothing is added.
constexpr uint32_t kNowhere = (uint32_t{1} << 31) - 1;

bool HasSameShape(const Record& a, const Record& b) {
  uint32_t differences = a.marked != b.marked;
#pragma GCC unroll 5
  for (size_t part = 0; part < kParts; ++part)
    differences |= a.parts[part].size ^ b.parts[part].size;
  return differences == 0;
}

// The first part that both have, with different sizes.
std::optional<Part> PartThatDiffers(const Record& a, const Record& b) {
  for (size_t part = 0; part < kParts; ++part) {
    const uint32_t size = a.parts[part].size;
    const uint32_t other = b.parts[part].size;
    if (size != other && size != 0 && other != 0)
      return static_cast<Part>(part);
  }
  return std::nullopt;
}

void AddCount(Count count, Weight weight, bool fades, Count& sum,
              uint64_t& remainder) {
  if (fades) {
    AddFading(count, weight, sum, remainder);
  } else {
    AddWeighted(count, weight, sum, remainder);
  }
}

Count Limit(Count count, Losses& losses) {
  losses.saturated |= count > kMaxCounter;
  return std::min(count, kMaxCounter);
}

}  // namespace

inline Sum::Entry& Sum::Find(const Record& record) {
  if (record.name >= first_records_.size())
    first_records_.resize(record.name + 1);
  Entry& first = first_records_[record.name];
  return first.record == nullptr || first.record->hash == record.hash
             ? first
             : later_records_[{record.name, record.hash}];
}

void Sum::Allocate(Part part, Extent& extent) {
  uint64_t& used = part == kCounters ? counters_
                   : part == kBitmap ? bitmap_bytes_
                                     : sites_;
  extent.first = used;
  used += extent.size;
}

absl::Status Sum::Place(size_t input, absl::Span<Record> records) {
  const std::lock_guard lock(mutex_);
  for (Record& record : records) {
    Entry& entry = Find(record);
    if (entry.record == nullptr) {
      profile_.records.push_back({record.hash, record.name, record.marked});
      entry = {&profile_.records.back(), input};
    }
    Record& known = *entry.record;
    if (HasSameShape(known, record)) {
      record.parts = known.parts;
      continue;
    }
    if (known.marked != record.marked || PartThatDiffers(known, record)) {
      // The function may be one that is not wanted.
      Conflict& conflict =
          conflicts_.try_emplace(&known, Conflict{entry, input, record})
              .first->second;
      if (input < conflict.input) conflict = {entry, input, record};
      for (Extent& extent : record.parts) extent.first = kNowhere;
      continue;
    }
    for (size_t part = 0; part < kParts; ++part) {
      Extent& extent = known.parts[part];
      if (extent.size < record.parts[part].size) {
        extent.size = record.parts[part].size;
        Allocate(static_cast<Part>(part), extent);
        if (input != entry.input)
          part_inputs_[{&known, static_cast<Part>(part)}] = input;
      }
      record.parts[part].first = extent.first;
    }
  }
  if (std::max({counters_, bitmap_bytes_, sites_}) >= kNowhere) {
    return absl::ResourceExhaustedError(absl::StrCat(
        inputs_[input],
        ": the sum would have 2^31 counters, bitmap bytes or sites"));
  }
  profile_.counters.resize(counters_);
  profile_.bitmaps.resize(bitmap_bytes_);
  return absl::OkStatus();
}

void Sum::Add(absl::Span<const Cell> cells, Weight weight, bool fades) {
  const std::lock_guard lock(mutex_);
  if (weight.fraction != 0) remainders_.resize(profile_.counters.size());
  Count* const counters = profile_.counters.data();
  for (const Cell& cell : cells) {
    if (cell.place >= kNowhere) continue;
    if (cell.part == kBitmap) {
      profile_.bitmaps[cell.place] |= cell.count;
    } else if (cell.part != kCounters) {
      Weighted& value = values_[{cell.place, cell.value}];
      AddCount(cell.count, weight, fades, value.sum, value.remainder);
    } else if (cell.marked) {
      counters[cell.place] = std::max(counters[cell.place], cell.count);
    } else if (weight.fraction == 0) {
      AddWholePart(cell.count, weight, counters[cell.place]);
    } else {
      AddCount(cell.count, weight, fades, counters[cell.place],
               remainders_[cell.place]);
    }
  }
}

absl::Status Sum::AddFacts(size_t input, const FileFacts& facts) {
  const std::lock_guard lock(mutex_);
  if (facts.records != 0) {
    const Term term = {inputs_[input], facts.flags, facts.origin};
    for (const auto& [other, example] : examples_) {
      AFDO_RETURN_IF_ERROR(other < input ? CheckAddable(example, term)
                                         : CheckAddable(term, example));
    }
    if (examples_.empty()) profile_.flags = 0;
    if (examples_.empty() ||
        (term.origin.bitmap_version && !profile_.origin.bitmap_version))
      examples_.emplace_back(input, term);
  }
  // The flags of an input without records only count if all are such.
  if (facts.records != 0 || examples_.empty()) profile_.flags |= facts.flags;
  profile_.origin.Add(facts.origin);
  profile_.binary_ids.insert(facts.binary_ids.begin(), facts.binary_ids.end());
  profile_.vtables.insert(facts.vtables.begin(), facts.vtables.end());
  return absl::OkStatus();
}

std::string Sum::Describe(const Conflict& conflict) const {
  const Record& known = *conflict.known.record;
  const std::optional<Part> part = PartThatDiffers(known, conflict.record);
  const auto side = [&](const Record& record, size_t input) {
    const std::string what = part
                                 ? DescribeSize(*part, record.parts[*part].size)
                             : record.marked ? "a hot or warm mark"
                                             : "counts";
    return std::pair(input, absl::StrCat(what, " in ", inputs_[input]));
  };
  const auto later = part_inputs_.find({&known, part.value_or(kCounters)});
  const auto [first, second] = std::minmax(
      {side(known,
            later == part_inputs_.end() ? conflict.known.input : later->second),
       side(conflict.record, conflict.input)});
  return absl::StrFormat("%s, with hash 0x%x, has %s, but %s",
                         profile_.NameOf(known), known.hash, first.second,
                         second.second);
}

void Sum::FinishCounters(Losses& losses) {
  std::vector<Count>& counters = profile_.counters;
  for (size_t i = 0; i < remainders_.size(); ++i)
    counters[i] = RoundWeighted(counters[i], remainders_[i]);
  // That is usual, and quicker to see than which counters are marks.
  if (counters.empty() || std::ranges::max(counters) <= kMaxCounter) return;
  for (const Record& record : profile_.records) {
    if (record.marked) continue;
    const auto [first, size] = record.parts[kCounters];
    for (Count& count : absl::MakeSpan(counters).subspan(first, size))
      count = Limit(count, losses);
  }
}

void Sum::FinishValues(Losses& losses) {
  std::vector<std::pair<uint32_t, Value>> entries;
  entries.reserve(values_.size());
  for (const auto& [key, weighted] : std::exchange(values_, {})) {
    entries.push_back(
        {key.first,
         {key.second,
          Limit(RoundWeighted(weighted.sum, weighted.remainder), losses)}});
  }
  std::ranges::sort(entries, {}, [](const auto& entry) {
    return std::tuple(entry.first, ~entry.second.count, entry.second.value);
  });
  std::vector<size_t>& starts = profile_.site_starts;
  starts.assign(sites_ + 1, 0);
  size_t rank = 0;
  for (size_t i = 0; i < entries.size(); ++i) {
    const auto& [site, value] = entries[i];
    rank = i != 0 && entries[i - 1].first == site ? rank + 1 : 0;
    losses.cut_sites += rank == kMaxValuesAtSite;
    if (rank >= kMaxValuesAtSite) continue;
    profile_.values.push_back(value);
    ++starts[site + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
}

absl::StatusOr<Losses> Sum::Finish(
    absl::FunctionRef<bool(absl::string_view)> is_wanted) && {
  std::vector<std::string> faults;
  for (const auto& [known, conflict] : conflicts_) {
    if (is_wanted(profile_.NameOf(*known)))
      faults.push_back(Describe(conflict));
  }
  if (!faults.empty()) {
    return absl::InvalidArgumentError(absl::StrCat(
        std::ranges::min(faults),
        faults.size() == 1
            ? ""
            : absl::StrCat(" (", faults.size(), " functions differ)"),
        "; such records cannot be added, so merge each build's profiles apart, "
        "or leave the function out with --no-function"));
  }
  Losses losses = {.traces = profile_.has(kTemporal)};
  profile_.flags &= ~kTemporal;
  FinishCounters(losses);
  FinishValues(losses);
  return losses;
}

}  // namespace afdo::instr
