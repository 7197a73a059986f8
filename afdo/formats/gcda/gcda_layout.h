#ifndef AFDO_FORMATS_GCDA_GCDA_LAYOUT_H_
#define AFDO_FORMATS_GCDA_GCDA_LAYOUT_H_

#include <cstdint>

#include "gcov_model/gcda/gcda_file.h"

// What the readers and the writer know. See docs/gcda-format.md.

namespace afdo::gcda {

// The first version whose functions have a control flow checksum.
inline constexpr uint32_t kGcc47 = 0x34303700;

inline constexpr uint32_t kFunctionTag = 0x01000000;
inline constexpr uint32_t kFirstCounterTag = 0x01a10000;
inline constexpr int kCounterTagShift = 17;
inline constexpr uint32_t kObjectSummaryTag = 0xa1000000;
inline constexpr uint32_t kProgramSummaryTag = 0xa3000000;

// In notes.
inline constexpr uint32_t kBlocksTag = 0x01410000;
inline constexpr uint32_t kArcsTag = 0x01430000;

inline constexpr uint32_t kFunctionSize = 12;
inline constexpr uint32_t kSummarySize = 8;
// Clang's program summary ends after the number of runs.
inline constexpr uint32_t kCutSummarySize = 12;

// The parts of a summary with a histogram.
inline constexpr uint32_t kBitmapOffset = 36;
inline constexpr uint32_t kBitmapWords = 8;
inline constexpr uint32_t kBucketsOffset = kBitmapOffset + 4 * kBitmapWords;
inline constexpr uint32_t kBucketSize = 20;

struct Layout {
  explicit Layout(const GcdaHeader& header)
      : has_checksum(header.gcc() >= 12),
        has_histogram(header.gcc() <= 8 && !header.from_clang),
        has_cut_summary(header.gcc() <= 8 && header.from_clang),
        abbreviates_zeros(header.gcc() >= 11 && !header.from_clang),
        length_unit(header.gcc() >= 12 ? 1 : 4),
        summary_tag(header.gcc() <= 8 ? kProgramSummaryTag
                                      : kObjectSummaryTag) {}

  bool has_checksum;
  bool has_histogram;
  bool has_cut_summary;
  bool abbreviates_zeros;
  uint32_t length_unit;  // In bytes.
  uint32_t summary_tag;
};

}  // namespace afdo::gcda

#endif  // AFDO_FORMATS_GCDA_GCDA_LAYOUT_H_
