#ifndef AFDO_FORMATS_GCOV_GCOV_LAYOUT_H_
#define AFDO_FORMATS_GCOV_GCOV_LAYOUT_H_

#include <cstddef>
#include <cstdint>

#include "afdo/formats/format.h"
#include "gcov_model/function.h"

// GCC's AutoFDO files, which docs/gcc-format.md specifies.

namespace afdo::gcov {

inline constexpr uint32_t kSummaryTag = 0xa8000000;
inline constexpr uint32_t kNamesTag = 0xaa000000;
inline constexpr uint32_t kFunctionsTag = 0xac000000;
inline constexpr uint32_t kModulesTag = 0xae000000;
inline constexpr uint32_t kWorkingSetTag = 0xaf000000;

inline constexpr uint32_t kNoFileIndex = 0xffffffff;
inline constexpr uint32_t kCallTargetKind = 7;

inline constexpr size_t kBodySize = 12;      // name, positions, callsites
inline constexpr size_t kCallsiteSize = 16;  // location, body
inline constexpr size_t kPositionSize = 16;  // location, targets, count
inline constexpr size_t kTargetSize = 20;    // kind, name, count
inline constexpr size_t kWorkingSetEntrySize = 12;

// The bytes that a string's length counts in.
constexpr size_t StringUnit(Format format) {
  return format >= Format::kGcov2 ? 1 : 4;
}

constexpr Location UnpackLocation(uint32_t word) {
  return MakeLocation(word >> 16, word & 0xffff);
}

// The bits of a location that a file cannot store.
inline constexpr Location kWideLocationBits = ~MakeLocation(0xffff, 0xffff);

constexpr uint32_t PackLocation(Location location) {
  return LineOf(location) << 16 | DiscriminatorOf(location);
}

}  // namespace afdo::gcov

#endif  // AFDO_FORMATS_GCOV_GCOV_LAYOUT_H_
