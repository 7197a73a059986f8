#ifndef GCOV_MODEL_INSTR_PROFILE_H_
#define GCOV_MODEL_INSTR_PROFILE_H_

#include <array>
#include <cstdint>
#include <deque>
#include <set>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "gcov_model/count.h"
#include "gcov_model/instr/flags.h"
#include "gcov_model/instr/origin.h"
#include "gcov_model/name_pool.h"
#include "gcov_model/summary.h"

// An LLVM instrumentation profile, which docs/instrumentation.md describes.

namespace afdo::instr {

// In place of a first counter, these say only that a function is hot or warm.
inline constexpr Count kHotMark = kMaxCount;
inline constexpr Count kWarmMark = kMaxCount - 1;
inline constexpr Count kMaxCounter = kMaxCount - 2;

// A file has one byte for their number.
inline constexpr size_t kMaxValuesAtSite = 255;

// What a record has. The last three are the kinds of value site, in the order
// of their numbers in a file.
enum Part : uint8_t { kCounters, kBitmap, kCalls, kSizes, kVtables };
inline constexpr size_t kParts = 5;
inline constexpr std::array<Part, 3> kValueParts = {kCalls, kSizes, kVtables};

// Of one counter, byte or site.
inline constexpr std::array<const char*, kParts> kPartNames = {
    "counter", "MC/DC bitmap byte", "indirect call", "memory size", "vtable"};

// Consecutive counters, bitmap bytes or sites of a profile.
struct Extent {
  uint32_t first = 0;
  uint32_t size = 0;
};

// One build of a function. Its name and hash are its identity.
struct Record {
  uint64_t hash = 0;  // Of the control flow.
  uint32_t name = 0;
  bool marked = false;  // It has a mark, and its counters are no counts.
  std::array<Extent, kParts> parts;
};

// A size, or the hash of a function's or vtable's name. 0 is an unknown name.
struct Value {
  uint64_t value;
  Count count;
};

struct Names {
  NamePool pool;
  std::vector<uint64_t> hashes;  // The MD5 of each, by which files refer to it.
};

// The records' order, and the ids of names, depend on timing.
struct Profile {
  absl::string_view NameOf(const Record& record) const {
    return names.pool[record.name].text;
  }
  absl::Span<const Count> CountersOf(const Record& record) const {
    const auto [first, size] = record.parts[kCounters];
    return {counters.data() + first, size};
  }
  absl::Span<const uint8_t> BitmapOf(const Record& record) const {
    const auto [first, size] = record.parts[kBitmap];
    return {bitmaps.data() + first, size};
  }
  // Those of each site in turn, the most frequent first.
  absl::Span<const Value> ValuesAt(Extent sites) const {
    const size_t start = site_starts[sites.first];
    return {values.data() + start,
            site_starts[sites.first + sites.size] - start};
  }
  absl::Span<const Value> ValuesAt(const Record& record, Part part,
                                   uint32_t site) const {
    return ValuesAt({record.parts[part].first + site, 1});
  }
  bool has(uint64_t flag) const { return (flags & flag) != 0; }
  // Such a record is from the second round of instrumentation, after inlining.
  bool IsContextSensitive(const Record& record) const {
    return has(kContextSensitive) && (record.hash >> 60 & 1) != 0;
  }

  uint64_t flags = 0;
  Origin origin;
  Names names;
  std::deque<Record> records;
  std::vector<Count> counters;
  std::vector<uint8_t> bitmaps;
  std::vector<Value> values;
  std::vector<size_t> site_starts = {0};  // In `values`, and then its size.
  std::set<std::string> binary_ids;
  std::set<uint32_t> vtables;  // Their names.
};

// By name, and then by hash.
std::vector<const Record*> SortedRecords(const Profile& profile, int jobs = 1);

// For the targets of calls and for vtables.
using NameMap = absl::flat_hash_map<uint64_t, absl::string_view>;
NameMap NamesByHash(const Profile& profile);

// The stored name, or else the hash, or "(not instrumented)" for 0.
std::string NameOfTarget(const NameMap& names, uint64_t hash);

// Such as "2 counters" or "1 vtable site".
std::string DescribeSize(Part part, uint64_t size);

// How many counters, bitmap bytes or sites all records have.
uint64_t SizeOfPart(const Profile& profile, Part part);

// The sum of the counters, without marks.
WideCount TotalCount(const Profile& profile);

// Whether no counter, mark or bit says that the function ran.
bool NeverRan(const Profile& profile, const Record& record);

struct CounterSummary : Summary {
  Count max_later_count = 0;  // Of all but each record's first.
};

// Of the context-sensitive records, or of the others. Marked ones are left out.
CounterSummary SummarizeCounters(const Profile& profile,
                                 bool context_sensitive);

// A local function's name is stored after its file's, and `:` or `;`.
struct LocalName {
  absl::string_view file;
  absl::string_view function;
};
LocalName SplitLocalName(absl::string_view stored);

}  // namespace afdo::instr

#endif  // GCOV_MODEL_INSTR_PROFILE_H_
