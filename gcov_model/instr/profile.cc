#include "gcov_model/instr/profile.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "afdo/base/printable.h"

namespace afdo::instr {

std::vector<const Record*> SortedRecords(const Profile& profile) {
  std::vector<const Record*> sorted;
  sorted.reserve(profile.records.size());
  for (const Record& record : profile.records) sorted.push_back(&record);
  std::ranges::sort(sorted, [&](const Record* a, const Record* b) {
    return a->name != b->name ? profile.NameOf(*a) < profile.NameOf(*b)
                              : a->hash < b->hash;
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
