#include "afdo/formats/format.h"

#include <array>

namespace afdo {
namespace {

struct FormatFacts {
  const char* name;
  const char* compilers;
  uint32_t gcov_version;
};

constexpr std::array<FormatFacts, 7> kFacts = {{
    {"gcov legacy", "LLVM and Google's GCC 4", 0x3430372a},
    {"gcov version 1", "GCC 7 to 11", 1},
    {"gcov version 2", "GCC 12 to 15", 2},
    {"gcov version 3", "GCC 16", 3},
    {"LLVM text", "Clang", 0},
    {"LLVM binary", "Clang", 0},
    {"LLVM extbinary", "Clang", 0},
}};

const FormatFacts& FactsOf(Format format) {
  return kFacts[static_cast<int>(format)];
}

}  // namespace

const char* FormatName(Format format) { return FactsOf(format).name; }

const char* CompilersThatRead(Format format) {
  return FactsOf(format).compilers;
}

uint32_t GcovVersionOf(Format format) { return FactsOf(format).gcov_version; }

std::optional<Format> GcovFormatOfVersion(uint32_t version) {
  for (const Format format :
       {Format::kGcovLegacy, Format::kGcov1, Format::kGcov2, Format::kGcov3}) {
    if (GcovVersionOf(format) == version) return format;
  }
  return std::nullopt;
}

std::optional<Format> FormatForGcc(int major_version) {
  if (major_version < kOldestGcc || major_version > kNewestGcc)
    return std::nullopt;
  if (major_version <= 11) return Format::kGcov1;
  return major_version <= 15 ? Format::kGcov2 : Format::kGcov3;
}

}  // namespace afdo
