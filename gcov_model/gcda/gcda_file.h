#ifndef GCOV_MODEL_GCDA_GCDA_FILE_H_
#define GCOV_MODEL_GCDA_GCDA_FILE_H_

#include <bit>
#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "afdo/base/raw_vector.h"
#include "gcov_model/count.h"
#include "gcov_model/gcda/counter_kind.h"
#include "gcov_model/gcda/value_site.h"

// The counters that instrumented runs left for one object file. See
// docs/gcda-format.md.

namespace afdo {

struct GcdaHeader {
  bool operator==(const GcdaHeader&) const = default;

  // The major version: 12 for "B22*", and 4 for "408*".
  int gcc() const {
    return Letter(0) < 'A' ? Letter(0) - '0'
                           : (Letter(0) - 'A') * 10 + Letter(1) - '0';
  }
  // What libgcov tells builds apart by.
  uint32_t build() const { return gcc() >= 12 ? checksum : stamp; }
  // "12.2". For Clang, the release whose layout it imitates.
  std::string GccRelease() const;
  // "GCC 12.2", or "Clang (as GCC 4.8)".
  std::string Compiler() const;
  // "gcda-12.2", or "gcda-clang-4.8".
  std::string FormatName() const;
  // Of the four in `version`.
  int Letter(int index) const {
    return static_cast<int>(version >> (24 - 8 * index) & 0xff);
  }

  uint32_t version = 0;
  std::endian order = std::endian::little;
  uint32_t stamp = 0;
  uint32_t checksum = 0;  // From GCC 12 on.
  // Not stored: the order of a .gcda file's records tells.
  bool from_clang = false;
};

inline constexpr uint32_t kHistogramBuckets = 252;

// The arc counters whose values have about one size.
struct HistogramBucket {
  auto operator<=>(const HistogramBucket&) const = default;

  uint32_t index;
  uint32_t counters;
  Count min;
  Count sum;
};

struct GcdaSummary {
  bool operator==(const GcdaSummary&) const = default;

  Count runs = 0;
  Count sum_max = 0;  // The sum of each run's hottest arc.

  // Only GCC 7 and 8 have the rest. The first two identify the program.
  uint32_t checksum = 0;
  uint32_t arcs = 0;
  Count sum_all = 0;
  Count run_max = 0;
  std::vector<HistogramBucket> histogram;  // By rising index.
};

// One function's counters of one kind.
struct CounterRecord {
  // A record of zeros may be stored as just its size.
  bool is_stored() const { return begin != kNotStored; }
  static constexpr uint32_t kNotStored = UINT32_MAX;

  uint32_t index;  // Into CounterKindsOf().
  uint32_t size;   // Counters, never 0.
  uint32_t begin;  // Into GcdaFile::counters.
};

struct GcdaFunction {
  // The linker kept another object's copy of the function, so this has no data.
  bool placeholder;
  uint32_t ident;
  uint32_t lineno_checksum;
  uint32_t cfg_checksum;
  uint32_t records_begin;
  uint32_t records_end;
};

struct GcdaFile {
  // In order of index. Kinds of which the function has no counters are absent.
  absl::Span<const CounterRecord> RecordsOf(const GcdaFunction& of) const {
    return {records.data() + of.records_begin,
            of.records_end - of.records_begin};
  }
  // Empty if the record is not stored: it is then `size` zeros.
  absl::Span<const Count> CountersOf(const CounterRecord& record) const {
    if (!record.is_stored()) return {};
    return {counters.data() + record.begin, record.size};
  }
  // For a kind that has_value_sites().
  std::vector<ValueSite> ValueSitesOf(const CounterRecord& record) const;

  // How many arc counters the function has.
  uint32_t ArcsOf(const GcdaFunction& function) const;

  // Functions that are not placeholders.
  uint64_t FunctionCount() const;
  // The sum of the arc counters.
  WideCount ArcTotal() const;

  // Keeps the memory, for the next file.
  void Clear();

  GcdaHeader header;
  // One, or in GCC 7 and 8 one for each program. None in a streamed file.
  std::vector<GcdaSummary> summaries;
  // A bit for each counter index that the file has records of, even empty ones.
  uint32_t indexes = 0;
  RawVector<GcdaFunction> functions;
  RawVector<CounterRecord> records;
  RawVector<Count> counters;
};

}  // namespace afdo

#endif  // GCOV_MODEL_GCDA_GCDA_FILE_H_
