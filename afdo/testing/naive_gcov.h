#ifndef AFDO_TESTING_NAIVE_GCOV_H_
#define AFDO_TESTING_NAIVE_GCOV_H_

#include <bit>
#include <cstdint>
#include <string>

#include "afdo/formats/format.h"
#include "afdo/testing/naive_profile.h"

namespace afdo {

// How a producer might write a gcov file.
struct GcovStyle {
  Format format = Format::kGcov3;
  std::endian order = std::endian::little;
  // The earlier layouts of version 3 lack the second, or both.
  bool summary = true;
  bool timestamps = true;
  // If not 0, seeds a shuffle of names, functions and records.
  uint64_t shuffle = 0;
  bool with_trailer = true;
};

// An encoder that shares no code with the real one. Its summary is all zeros.
std::string EncodeGcov(const NaiveProfile& profile,
                       const GcovStyle& style = {});

// EncodeGcov(Outline(outline), {format}).
std::string Gcov(absl::string_view outline, Format format = Format::kGcov3);

}  // namespace afdo

#endif  // AFDO_TESTING_NAIVE_GCOV_H_
