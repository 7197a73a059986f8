#ifndef AFDO_FORMATS_FORMAT_H_
#define AFDO_FORMATS_FORMAT_H_

#include <cstdint>
#include <optional>

namespace afdo {

// The file formats of sampled profiles. Within a compiler's family, a later
// one holds more, so a merge's output takes the greatest of its inputs'.
enum class Format {
  kGcovLegacy,
  kGcov1,
  kGcov2,
  kGcov3,
  kLlvmText,
  kLlvmBinary,
  kLlvmExtBinary,
};

constexpr bool IsGcov(Format format) { return format <= Format::kGcov3; }

// The compilers count differently, so a merge is for one of them.
enum class Family { kGcc, kLlvm };

constexpr Family FamilyOf(Format format) {
  return IsGcov(format) ? Family::kGcc : Family::kLlvm;
}

constexpr Format NewestFormat(Family family) {
  return family == Family::kGcc ? Format::kGcov3 : Format::kLlvmExtBinary;
}

// Whether a symbol has a source file.
constexpr bool HasFiles(Format format) { return format == Format::kGcov3; }

// Such as "gcov version 2".
const char* FormatName(Format format);

// Such as "GCC 12 to 15".
const char* CompilersThatRead(Format format);

// The format that a gcov file's version word stands for, and the reverse.
std::optional<Format> GcovFormatOfVersion(uint32_t version);
uint32_t GcovVersionOf(Format format);

inline constexpr int kOldestGcc = 7;
inline constexpr int kNewestGcc = 16;

// The format that a major version of GCC reads, if it is in that range.
std::optional<Format> FormatForGcc(int major_version);

}  // namespace afdo

#endif  // AFDO_FORMATS_FORMAT_H_
