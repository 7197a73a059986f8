#ifndef GCOV_MODEL_WEIGHT_H_
#define GCOV_MODEL_WEIGHT_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "gcov_model/count.h"

namespace afdo {

// A factor for counts, in fixed point with 64 bits on either side. Products
// with it are exact integers of 2^-64, so sums of them depend on no order.
struct Weight {
  // Whole numbers below 2^63 are exact. Negative, NaN and larger are errors.
  static absl::StatusOr<Weight> Parse(absl::string_view text);
  // Only 0 becomes zero.
  static absl::StatusOr<Weight> FromDouble(double value);

  double ToDouble() const;
  bool is_zero() const { return whole == 0 && fraction == 0; }

  absl::StatusOr<Weight> Times(double factor) const;

  bool operator==(const Weight&) const = default;

  uint64_t whole = 1;
  uint64_t fraction = 0;
};

// A weighted sum is a count and a remainder in units of 2^-64. The two halves
// of AddWeighted() are apart because most weights have no fraction.
inline void AddWholePart(Count count, Weight weight, Count& sum) {
  sum = SaturatingAdd(sum, SaturatingMultiply(count, weight.whole));
}
inline void AddFractionalPart(Count count, Weight weight, Count& sum,
                              uint64_t& remainder) {
  const WideCount product = WideCount{count} * weight.fraction + remainder;
  remainder = static_cast<uint64_t>(product);
  sum = SaturatingAdd(sum, static_cast<Count>(product >> 64));
}
inline void AddWeighted(Count count, Weight weight, Count& sum,
                        uint64_t& remainder) {
  AddWholePart(count, weight, sum);
  AddFractionalPart(count, weight, sum, remainder);
}

// For a running total with a weight below 1, which is added last. A count that
// nothing else adds to is rounded down, or it would stop fading: 0.9 times 5 is
// nearest to 5.
inline void AddFading(Count count, Weight weight, Count& sum,
                      uint64_t& remainder) {
  const bool alone = sum == 0 && remainder == 0;
  AddFractionalPart(count, weight, sum, remainder);
  // As doubles, 0.7 times 10 is a little less than 7.
  const bool nearly_whole = ~remainder >> 12 < count && sum + 1 < count;
  if (alone && sum != 0 && !nearly_whole) remainder = 0;
}

// To the nearest, but never from something to zero: compilers take zero for
// "never runs".
inline Count RoundWeighted(Count sum, uint64_t remainder) {
  return SaturatingAdd(sum, sum == 0 ? remainder != 0 : remainder >> 63);
}

// One count, weighted and rounded.
inline Count Scale(Count count, Weight weight) {
  Count sum = 0;
  uint64_t remainder = 0;
  AddWeighted(count, weight, sum, remainder);
  return RoundWeighted(sum, remainder);
}

}  // namespace afdo

#endif  // GCOV_MODEL_WEIGHT_H_
