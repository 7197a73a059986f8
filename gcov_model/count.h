#ifndef GCOV_MODEL_COUNT_H_
#define GCOV_MODEL_COUNT_H_

#include <algorithm>
#include <cstdint>
#include <limits>

namespace afdo {

using Count = uint64_t;

// Holds any sum of counts, and that sum times a million.
using WideCount = __uint128_t;

inline constexpr Count kMaxCount = std::numeric_limits<Count>::max();

// GCC reads counts as signed.
inline constexpr Count kMaxGccCount = std::numeric_limits<int64_t>::max();

inline Count SaturatingAdd(Count a, Count b) {
  Count sum;
  return __builtin_add_overflow(a, b, &sum) ? kMaxCount : sum;
}

inline Count SaturatingMultiply(Count a, Count b) {
  Count product;
  return __builtin_mul_overflow(a, b, &product) ? kMaxCount : product;
}

inline Count Saturate(WideCount count, Count limit = kMaxCount) {
  return static_cast<Count>(std::min<WideCount>(count, limit));
}

// For values, such as timestamps, where zero means unknown.
inline uint64_t SmallestNonZero(uint64_t a, uint64_t b) {
  return std::min(a - 1, b - 1) + 1;
}

// `part` as a fraction of `whole`, or 0 of nothing.
inline double Share(WideCount part, WideCount whole) {
  return whole == 0 ? 0
                    : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace afdo

#endif  // GCOV_MODEL_COUNT_H_
