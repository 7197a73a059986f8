#ifndef GCOV_MODEL_GCDA_VALUE_SITE_H_
#define GCOV_MODEL_GCDA_VALUE_SITE_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "afdo/base/raw_vector.h"
#include "gcov_model/count.h"
#include "gcov_model/gcda/counter_kind.h"

namespace afdo {

// More values than this at one site crash the compiler.
inline constexpr size_t kMostSiteValues = 32;

struct ValueCount {
  bool operator==(const ValueCount&) const = default;

  int64_t value;
  Count count;  // As stored: four times the real count under kTop4.
};

// The most common values at one place in a function, in any GCC's layout.
struct ValueSite {
  bool operator==(const ValueSite&) const = default;

  Count total = 0;
  // Whether values were dropped. Stored, from GCC 10 on, as a negative total.
  bool lost = false;
  std::vector<ValueCount> values;  // Without empty slots.
};

// Decodes the first site in a record's `counters`, and returns the rest.
absl::Span<const Count> DecodeValueSite(CounterRule rule,
                                        absl::Span<const Count> counters,
                                        ValueSite& site);

// For a sum that will be added to again. A plain cut would drop a newcomer in
// every round, however many there are. So if values must go, the largest count
// that goes is also taken from those that stay, as in Misra and Gries's
// algorithm. Values with a large share are spared, since the compiler acts on
// their counts. Over any number of rounds, no value then loses more than 1/18
// of the total in a table of 32, 1/4 in one of 4, and 1/2 in one of 1.
void ChargeForOverflow(CounterRule rule, ValueSite& site);

// Sorts the values hottest first, cuts them to what the layout holds, and
// appends the site to `counters`. Counts must be at most kMaxGccCount.
void EncodeValueSite(CounterRule rule, ValueSite& site,
                     RawVector<Count>& counters);

}  // namespace afdo

#endif  // GCOV_MODEL_GCDA_VALUE_SITE_H_
