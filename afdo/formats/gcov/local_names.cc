#include "afdo/formats/gcov/local_names.h"

#include <zlib.h>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace afdo {
namespace {

constexpr absl::string_view kPrefix = ".lto_priv.";
constexpr size_t kDigits = 9;
constexpr size_t kSuffixSize = kPrefix.size() + kDigits;

uint32_t FirstNumber(absl::string_view path) {
  const absl::string_view base = BaseName(path);
  const uint32_t hash =
      crc32_z(0, reinterpret_cast<const Bytef*>(base.data()), base.size());
  return 100'000'000 + hash % 800'000'000;
}

}  // namespace

absl::string_view BaseName(absl::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

std::string LocalSuffix(absl::string_view path, uint32_t variant) {
  return absl::StrCat(kPrefix, FirstNumber(path) + variant);
}

bool MayHaveLocalSuffix(absl::string_view name) {
  return name.size() >= kSuffixSize &&
         absl::StartsWith(name.substr(name.size() - kSuffixSize), kPrefix);
}

absl::string_view WithoutLocalSuffix(absl::string_view name,
                                     absl::string_view path) {
  uint32_t number = 0;
  if (MayHaveLocalSuffix(name) &&
      absl::SimpleAtoi(name.substr(name.size() - kDigits), &number) &&
      number - FirstNumber(path) < kLocalNameVariants) {
    name.remove_suffix(kSuffixSize);
  }
  return name;
}

}  // namespace afdo
