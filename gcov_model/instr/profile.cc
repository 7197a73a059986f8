#include "gcov_model/instr/profile.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "absl/strings/str_cat.h"
#include "afdo/base/parallel.h"
#include "afdo/base/printable.h"

namespace afdo::instr {

// A sample splits the records into ranges, which are sorted independently.
std::vector<const Record*> SortedRecords(const Profile& profile, int jobs) {
  // Few enough that their names stay in a processor's cache.
  constexpr size_t kPartSize = 1024;
  struct Key {
    absl::string_view name;
    const Record* record;
  };
  const auto less = [](const Key& a, const Key& b) {
    const int order = a.name.compare(b.name);
    return order != 0 ? order < 0 : a.record->hash < b.record->hash;
  };
  const std::deque<Record>& records = profile.records;
  const auto key_of = [&](const Record& record) {
    return Key{profile.NameOf(record), &record};
  };
  std::vector<Key> splitters;
  for (size_t i = kPartSize; i < records.size(); i += kPartSize)
    splitters.push_back(key_of(records[i]));
  std::ranges::sort(splitters, less);

  const size_t parts = splitters.size() + 1;
  RawVector<uint32_t> part_of(records.size());
  ParallelFor(parts, jobs, [&](size_t slice, int) {
    const size_t end = std::min((slice + 1) * kPartSize, records.size());
    for (size_t i = slice * kPartSize; i < end; ++i) {
      part_of[i] =
          std::ranges::upper_bound(splitters, key_of(records[i]), less) -
          splitters.begin();
    }
  });
  std::vector<size_t> starts(parts + 1);
  for (const uint32_t part : part_of) ++starts[part];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<const Record*> sorted(records.size());
  for (size_t i = 0; i < records.size(); ++i)
    sorted[--starts[part_of[i]]] = &records[i];

  ParallelFor(parts, jobs, [&](size_t part, int) {
    std::vector<Key> keys(starts[part + 1] - starts[part]);
    for (size_t i = 0; i < keys.size(); ++i)
      keys[i] = key_of(*sorted[starts[part] + i]);
    std::ranges::sort(keys, less);
    std::ranges::transform(keys, sorted.begin() + starts[part], &Key::record);
  });
  return sorted;
}

NameMap NamesByHash(const Profile& profile) {
  const Names& names = profile.names;
  NameMap by_hash(names.hashes.size());
  for (uint32_t id = 0; id < names.hashes.size(); ++id) {
    // Of two names with one hash, the choice must not depend on their order.
    const absl::string_view text = names.pool[id].text;
    const auto [entry, is_new] = by_hash.emplace(names.hashes[id], text);
    if (!is_new) entry->second = std::min(entry->second, text);
  }
  return by_hash;
}

std::string NameOfTarget(const NameMap& names, uint64_t hash) {
  if (hash == 0) return "(not instrumented)";
  const auto name = names.find(hash);
  return name == names.end() ? absl::StrCat("#", absl::Hex(hash))
                             : std::string(name->second);
}

std::string DescribeSize(Part part, uint64_t size) {
  return Plural(size,
                absl::StrCat(kPartNames[part], part >= kCalls ? " site" : ""));
}

uint64_t SizeOfPart(const Profile& profile, Part part) {
  uint64_t size = 0;
  for (const Record& record : profile.records) size += record.parts[part].size;
  return size;
}

WideCount TotalCount(const Profile& profile) {
  WideCount total = 0;
  for (const Record& record : profile.records) {
    if (record.marked) continue;
    for (const Count count : profile.CountersOf(record)) total += count;
  }
  return total;
}

bool NeverRan(const Profile& profile, const Record& record) {
  return std::ranges::all_of(profile.CountersOf(record), std::logical_not()) &&
         std::ranges::all_of(profile.BitmapOf(record), std::logical_not());
}

CounterSummary SummarizeCounters(const Profile& profile,
                                 bool context_sensitive) {
  RawVector<Count> counts;
  CounterSummary seen;
  for (const Record& record : profile.records) {
    if (record.marked ||
        profile.IsContextSensitive(record) != context_sensitive)
      continue;
    const absl::Span<const Count> counters = profile.CountersOf(record);
    ++seen.num_functions;
    seen.num_counts += counters.size();
    for (size_t i = 0; i < counters.size(); ++i) {
      if (counters[i] == 0) continue;
      counts.push_back(counters[i]);
      Count& largest = i == 0 ? seen.max_head_count : seen.max_later_count;
      largest = std::max(largest, counters[i]);
    }
  }
  Summary hot = SummarizeCounts(std::move(counts));
  seen.total = hot.total;
  seen.max_count = hot.max_count;
  seen.entries = std::move(hot.entries);
  return seen;
}

LocalName SplitLocalName(absl::string_view stored) {
  // An Objective-C method, such as "-[A set:to:]", has colons of its own.
  const size_t method = std::min(stored.find("-["), stored.find("+["));
  const size_t end = stored.substr(0, method).find_last_of(":;");
  if (end == stored.npos || end == 0 || end + 1 == stored.size() ||
      stored[end - 1] == ':')
    return {"", stored};
  return {stored.substr(0, end), stored.substr(end + 1)};
}

}  // namespace afdo::instr
