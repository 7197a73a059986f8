#ifndef AFDO_FORMATS_GCDA_GCDA_LAYOUT_H_
#define AFDO_FORMATS_GCDA_GCDA_LAYOUT_H_

#include <cstdint>

// What the reader and the writer both know. See docs/gcda-format.md.

namespace afdo::gcda {

inline constexpr uint32_t kFunctionTag = 0x01000000;
inline constexpr uint32_t kFirstCounterTag = 0x01a10000;
inline constexpr int kCounterTagShift = 17;

inline constexpr uint32_t kFunctionSize = 12;
inline constexpr uint32_t kSummarySize = 8;

// The parts of a summary with a histogram.
inline constexpr uint32_t kBitmapOffset = 36;
inline constexpr uint32_t kBitmapWords = 8;
inline constexpr uint32_t kBucketsOffset = kBitmapOffset + 4 * kBitmapWords;
inline constexpr uint32_t kBucketSize = 20;

struct Layout {
  explicit Layout(int gcc)
      : has_checksum(gcc >= 12),
        has_histogram(gcc <= 8),
        abbreviates_zeros(gcc >= 11),
        length_unit(gcc >= 12 ? 1 : 4),
        summary_tag(has_histogram ? 0xa3000000 : 0xa1000000) {}

  bool has_checksum;
  bool has_histogram;
  bool abbreviates_zeros;
  uint32_t length_unit;  // In bytes.
  uint32_t summary_tag;
};

}  // namespace afdo::gcda

#endif  // AFDO_FORMATS_GCDA_GCDA_LAYOUT_H_
