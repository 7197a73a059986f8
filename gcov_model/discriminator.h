#ifndef GCOV_MODEL_DISCRIMINATOR_H_
#define GCOV_MODEL_DISCRIMINATOR_H_

#include <algorithm>
#include <cstdint>

namespace afdo {

// What a compiler packs into the discriminator of a line.
struct Discriminator {
  bool operator==(const Discriminator&) const = default;

  uint32_t base = 0;  // Numbers the line's blocks.
  // How many runs of the line one run of the code stands for, as in a loop that
  // was vectorized.
  uint32_t multiplicity = 1;
  uint32_t copy = 0;  // Numbers copies of a block, whose counts add.
};

// The base, in GCC 16's discriminators and in flow-sensitive ones.
inline constexpr uint32_t kBaseDiscriminatorMask = 0xff;

constexpr Discriminator UnpackForGcc16(uint32_t packed) {
  return {packed & kBaseDiscriminatorMask, std::max(packed >> 8 & 0x7f, 1U),
          packed >> 15 & 0x7ff};
}

// Each part is a set bit for 0, or else 7 or 14 bits that hold 5 or 12.
constexpr Discriminator UnpackForClang(uint32_t packed) {
  const auto take = [&packed] {
    const uint32_t bits = packed;
    const bool is_zero = (bits & 1) != 0;
    const bool is_long = (bits & 0x40) != 0;
    packed >>= is_zero ? 1 : is_long ? 14 : 7;
    return is_zero ? 0 : (bits >> 1 & 0x1f) | (is_long ? bits >> 2 & 0xfe0 : 0);
  };
  return {take(), std::max(take(), 1U), take()};
}

}  // namespace afdo

#endif  // GCOV_MODEL_DISCRIMINATOR_H_
