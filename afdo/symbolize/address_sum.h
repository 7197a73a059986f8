#ifndef AFDO_SYMBOLIZE_ADDRESS_SUM_H_
#define AFDO_SYMBOLIZE_ADDRESS_SUM_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "afdo/symbolize/by_address.h"
#include "gcov_model/recording.h"
#include "gcov_model/weight.h"

namespace afdo {

// A weighted count in units of 2^-32, so that sums depend on no order.
using Amount = WideCount;

inline Amount Weighted(Count count, Weight weight) {
  return (Amount{SaturatingMultiply(count, weight.whole)} << 32) +
         ((WideCount{count} * weight.fraction + UINT32_MAX) >> 32);
}
inline Count Rounded(Amount amount) {
  return RoundWeighted(Saturate(amount >> 32),
                       static_cast<uint64_t>(amount << 32));
}
inline double ToDouble(Amount amount) {
  return static_cast<double>(amount) * 0x1p-32;
}

struct WeightedSamples {
  Count samples = 0;  // Not weighted: it tells how much there is to go by.
  Amount period = 0;
  uint64_t first_time = 0;
};

// The same as Hits, weighted and sorted.
struct AddressCounts {
  // From `begin` up to `end`.
  auto AddressesIn(uint64_t begin, uint64_t end) const {
    return Within(addresses, begin, end,
                  [](const auto& entry) { return entry.first; });
  }
  auto RangesThatStartIn(uint64_t begin, uint64_t end) const {
    return Within(ranges, begin, end,
                  [](const auto& entry) { return entry.first.first; });
  }
  std::vector<std::pair<uint64_t, WeightedSamples>> addresses;
  std::vector<std::pair<AddressPair, Amount>> ranges;
  std::vector<std::pair<AddressPair, Amount>> branches;
};

// The sum of recordings of one program. A line's count is the largest of its
// instructions', and that does not add, so this comes before symbolizing.
class AddressSum {
 public:
  void Add(const Hits& hits, Weight weight);
  AddressCounts Finish() &&;

 private:
  absl::flat_hash_map<uint64_t, WeightedSamples> addresses_;
  absl::flat_hash_map<AddressPair, Amount> ranges_;
  absl::flat_hash_map<AddressPair, Amount> branches_;
};

}  // namespace afdo

#endif  // AFDO_SYMBOLIZE_ADDRESS_SUM_H_
