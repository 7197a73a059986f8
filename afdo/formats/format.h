#ifndef AFDO_FORMATS_FORMAT_H_
#define AFDO_FORMATS_FORMAT_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "gcov_model/function.h"
#include "gcov_model/kind.h"
#include "gcov_model/llvm_traits.h"
#include "gcov_model/profile.h"
#include "gcov_model/summary.h"
#include "gcov_model/symbol_table.h"

namespace afdo {

// The rows of the table in profile_io.cc. Among a compiler's sampled formats, a
// later one holds more, so a merge's output takes the greatest of its inputs'.
enum class Format : uint8_t {
  kGcovLegacy,
  kGcov1,
  kGcov2,
  kGcov3,
  kLlvmText,
  kLlvmBinary,
  kLlvmExtBinary,
  kPerfData,
  kSampleText,
  kGcda,
  kGcdaStream,
  kGcdaTree,
  kInstrRaw,
  kInstrIndexed,
  kInstrText,
};

constexpr bool IsGcov(Format format) { return format <= Format::kGcov3; }

// It has addresses, which only a program turns into a profile.
constexpr bool IsRecording(Format format) {
  return format == Format::kPerfData || format == Format::kSampleText;
}

// Of a sampled profile's format.
constexpr Compiler CompilerOf(Format format) {
  return IsGcov(format) ? Compiler::kGcc : Compiler::kLlvm;
}

constexpr Format NewestFormat(Compiler compiler) {
  return compiler == Compiler::kGcc ? Format::kGcov3 : Format::kLlvmExtBinary;
}

// Whether a symbol has a source file.
constexpr bool HasFiles(Format format) { return format == Format::kGcov3; }

constexpr bool HasVtables(Format format) {
  return format == Format::kLlvmText || format == Format::kLlvmExtBinary;
}

// The format that a gcov file's version word stands for, and the reverse.
inline constexpr uint32_t kLegacyGcovVersion = 0x3430372a;
constexpr std::optional<Format> GcovFormatOfVersion(uint32_t version) {
  if (version == kLegacyGcovVersion) return Format::kGcovLegacy;
  if (version < 1 || version > 3) return std::nullopt;
  return static_cast<Format>(version);
}
constexpr uint32_t GcovVersionOf(Format format) {
  return format == Format::kGcovLegacy ? kLegacyGcovVersion
                                       : static_cast<uint32_t>(format);
}

inline constexpr int kOldestGcc = 7;
inline constexpr int kNewestGcc = 16;

// The format that a major version of GCC reads, if it is in that range.
constexpr std::optional<Format> FormatForGcc(int major_version) {
  if (major_version < kOldestGcc || major_version > kNewestGcc)
    return std::nullopt;
  if (major_version <= 11) return Format::kGcov1;
  return major_version <= 15 ? Format::kGcov2 : Format::kGcov3;
}

// The reverse, in ascending order.
inline std::vector<int> GccsThatRead(Format format) {
  std::vector<int> releases;
  for (int gcc = kOldestGcc; gcc <= kNewestGcc; ++gcc) {
    if (FormatForGcc(gcc) == format) releases.push_back(gcc);
  }
  return releases;
}

// What a file says about itself, besides its functions.
struct FileInfo {
  Format format = Format::kGcovLegacy;
  LlvmTraits llvm;
  std::optional<Summary> stored_summary;
  // Version 3 in a layout from before GCC 16.1, which no release reads.
  bool early_layout = false;
  // Written on a host of the other byte order, so GCC here would reject it.
  bool foreign_byte_order = false;
  // Some name's file is the empty string, which the model takes for no file.
  // Only known if symbols are kept.
  bool empty_file_name = false;
};

// Where a reader puts a file. It hands over one function at a time, so that a
// file is never resident, and reuses that function's memory for the next.
struct ReadTarget {
  // Null to check and count only: every symbol is then 0.
  SymbolTable* symbols;
  // `format` is set before the reader starts, and the rest by the end.
  FileInfo& info;
  // Records come in the file's order, and a file may repeat a function or a
  // record. The callee may change the function. Its error stops the reading.
  absl::FunctionRef<absl::Status(Function&)> add;
  // Gives names as the compiler sees them; see gcov/local_names.h.
  bool keep_local_suffixes = false;
  // Above 1, `add` may be called from that many threads at once, in any order.
  int jobs = 1;
  // A large function may come in parts that add up to it, so that it need not
  // be resident either.
  bool may_split_functions = false;
};

struct WriteOptions {
  Format format = Format::kGcov3;
  int jobs = 1;
  // Extbinary: MD5 hashes in place of names, and zlib for each section.
  bool hash_names = false;
  bool compress_sections = false;
  // Extbinary: a section of their own for functions with nothing inlined.
  bool split_layout = false;
};

// What a format could not hold.
struct WriteReport {
  // Some count reached the format's largest, and was stored as that.
  bool saturated = false;
};

}  // namespace afdo

#endif  // AFDO_FORMATS_FORMAT_H_
