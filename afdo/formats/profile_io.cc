#include "afdo/formats/profile_io.h"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/gcov/gcov_reader.h"
#include "afdo/formats/gcov/gcov_writer.h"
#include "afdo/formats/llvm/binary_reader.h"
#include "afdo/formats/llvm/llvm_writer.h"
#include "afdo/formats/llvm/text_reader.h"
#include "afdo/io/gcov_magic.h"
#include "gcov_model/canonicalize.h"

namespace afdo {
namespace {

// Enough of a file to tell its format.
constexpr size_t kSignatureSize = 4096;

// Of gcov in either byte order, or of LLVM's binary encodings.
bool IsCutSignature(absl::string_view file) {
  constexpr std::array kAllButTheLastByte = {
      "adc", "gcd", "\xff\xe5\xd0\xb1\xf4\xc9\x94\xa8",
      "\x84\xe4\xd0\xb1\xf4\xc9\x94\xa8"};
  return !file.empty() &&
         std::ranges::any_of(kAllButTheLastByte, [&](const char* start) {
           return absl::StartsWith(start, file);
         });
}

bool IsLlvmInstrumentation(absl::string_view start) {
  // Raw profiles have either byte order, and indexed ones that of the second.
  return absl::EqualsIgnoreCase(start.substr(0, 8), "\x81rforpl\xff") ||
         absl::StartsWith(start, "\xfflprof") ||
         absl::StrContains(start, "\n# Func Hash:");
}

// Text may start with a name that is another format's signature, as in
// `gcda_open:10:0`. Those formats all have a NUL early on.
bool IsLlvmText(absl::string_view start) {
  return !absl::StrContains(start, '\0') && absl::StrContains(start, ':') &&
         !IsLlvmInstrumentation(start);
}

// Why a file without a known signature cannot be LLVM text either, if so.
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
  if (absl::StartsWith(start, "nfcg") || absl::StartsWith(start, "gcfn")) {
    return "this is a stream of instrumented .gcda profiles, which cannot be "
           "mixed with sampled profiles";
  }
  return "not a profile in any known format";
}

absl::Status CheckDepth(const Input& input, const Function& function) {
  if (function.records.size() <= kMaxInlineDepth) return absl::OkStatus();
  std::vector<uint32_t> depths;
  InlineDepths(function, depths);
  if (std::ranges::max(depths) <= kMaxInlineDepth) return absl::OkStatus();
  return input.Error(
      input.offset(),
      absl::StrCat("the function before here is inlined more than ",
                   kMaxInlineDepth, " levels deep"));
}

absl::Status ReadByContent(Input& input, const ReadTarget& target) {
  if (!input.Fill(kSignatureSize))
    AFDO_RETURN_IF_ERROR(input.ReadAll().status());
  const absl::string_view start = input.window();
  if (IsCutSignature(start)) return input.Truncated("its signature");
  if (HasLlvmBinaryMagic(start)) return ReadLlvmBinary(input, target);
  if (IsLlvmText(start.substr(0, kSignatureSize)))
    return ReadLlvmText(input, target);
  if (OrderOfMagic(start)) return ReadGcov(input, target);
  const std::optional<absl::string_view> wrong =
      DescribeWrongFile(start.substr(0, kSignatureSize));
  return wrong.has_value() ? input.Error(0, *wrong)
                           : ReadLlvmText(input, target);
}

}  // namespace

absl::Status ReadFunctions(Input& input, const ReadTarget& target) {
  const auto add = [&](Function& function) {
    AFDO_RETURN_IF_ERROR(CheckDepth(input, function));
    return target.add(function);
  };
  AFDO_RETURN_IF_ERROR(ReadByContent(
      input, {target.symbols, target.info, add, target.keep_local_suffixes}));
  return input.Finish();
}

absl::StatusOr<WriteReport> WriteProfile(Profile& profile,
                                         const WriteOptions& options,
                                         ByteSink& sink) {
  if (!IsGcov(options.format)) return WriteLlvm(profile, options, sink);
  Canonicalize(profile, options.jobs);
  return WriteGcov(profile, options, sink);
}

}  // namespace afdo
