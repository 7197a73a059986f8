#ifndef AFDO_IO_GCOV_MAGIC_H_
#define AFDO_IO_GCOV_MAGIC_H_

#include <bit>
#include <cstdint>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/string_view.h"
#include "afdo/io/words.h"

// How GCC's files start: AutoFDO profiles and .gcda files alike.

namespace afdo {

inline constexpr uint32_t kGcovMagic = 0x67636461;        // "gcda"
inline constexpr uint32_t kGcdaStreamMagic = 0x6763666e;  // "gcfn"
inline constexpr uint32_t kGcnoMagic = 0x67636e6f;        // "gcno"

// The byte order in which `start` begins with `magic`, if any.
inline std::optional<std::endian> OrderOfMagic(absl::string_view start,
                                               uint32_t magic = kGcovMagic) {
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    if (start.size() >= 4 && LoadU32(start.data(), order) == magic)
      return order;
  }
  return std::nullopt;
}

// Whether the word after the magic is that of a .gcda file: GCC 7 is "A7..",
// and 12 is "B2..". AutoFDO profiles have a number there.
inline bool IsGccRelease(uint32_t version) {
  return absl::ascii_isupper(version >> 24) &&
         absl::ascii_isdigit(version >> 16 & 0xff);
}

}  // namespace afdo

#endif  // AFDO_IO_GCOV_MAGIC_H_
