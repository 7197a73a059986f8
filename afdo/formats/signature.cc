#include "afdo/formats/signature.h"

#include <algorithm>
#include <array>

#include "absl/strings/match.h"
#include "afdo/io/gcov_magic.h"

namespace afdo {
namespace {

bool IsLlvmInstrumentation(absl::string_view start) {
  // Raw profiles have either byte order, and indexed ones that of the second.
  return absl::EqualsIgnoreCase(start.substr(0, 8), "\x81rforpl\xff") ||
         absl::StartsWith(start, "\xfflprof") ||
         absl::StrContains(start, "\n# Func Hash:");
}

}  // namespace

bool IsCutSignature(absl::string_view file) {
  constexpr std::array kAllButTheLastByte = {
      "adc", "gcd", "\xff\xe5\xd0\xb1\xf4\xc9\x94\xa8",
      "\x84\xe4\xd0\xb1\xf4\xc9\x94\xa8"};
  return !file.empty() &&
         std::ranges::any_of(kAllButTheLastByte, [&](const char* start) {
           return absl::StartsWith(start, file);
         });
}

// Text may start with a name that is another format's signature, as in
// `gcda_open:10:0`. Those formats all have a NUL early on.
bool IsLlvmText(absl::string_view start) {
  return !absl::StrContains(start, '\0') && absl::StrContains(start, ':') &&
         !IsLlvmInstrumentation(start);
}

std::optional<absl::string_view> DescribeWrongFile(absl::string_view start) {
  if (start.empty()) return "the file is empty";
  if (absl::StartsWith(start, "PERFILE2") ||
      absl::StartsWith(start, "2ELIFREP")) {
    return "this is a perf.data recording, not a profile; convert it with "
           "create_gcov or llvm-profgen first";
  }
  if (absl::StartsWith(start, "\177ELF")) {
    return "this is an ELF program or library, not a profile";
  }
  if (IsLlvmInstrumentation(start)) {
    return "this is an LLVM instrumentation profile, not a sampled one; merge "
           "it with llvm-profdata";
  }
  if (absl::StartsWith(start, "\xff\xfe") ||
      absl::StartsWith(start, "\xfe\xff")) {
    return "this is UTF-16 text; save it as UTF-8";
  }
  if (!absl::StrContains(start, '\0')) return std::nullopt;
  if (OrderOfMagic(start, kGcdaStreamMagic)) {
    return "this is a stream of instrumented .gcda profiles, which cannot be "
           "mixed with sampled profiles";
  }
  if (OrderOfMagic(start, kGcnoMagic)) {
    return "this is a .gcno file of compiler notes, not a profile; the counts "
           "are in the .gcda file that a run writes";
  }
  return "not a profile in any known format";
}

}  // namespace afdo
