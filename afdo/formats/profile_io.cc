#include "afdo/formats/profile_io.h"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/gcda/gcda_reader.h"
#include "afdo/formats/gcov/gcov_format.h"
#include "afdo/formats/instr/recognize.h"
#include "afdo/formats/llvm/llvm_format.h"
#include "afdo/formats/llvm/llvm_layout.h"
#include "afdo/formats/llvm/varint.h"
#include "afdo/formats/perf/perf_format.h"
#include "afdo/io/words.h"

namespace afdo {
namespace {

struct FormatRow {
  Format format;
  Kind kind;
  const char* name;
  const char* compilers;
  // Has kSignatureSize bytes, or the whole file, and may ask for more.
  bool (*recognize)(Input&, Format);
  // Only for sampled profiles.
  absl::Status (*read)(Input&, const ReadTarget&);
  absl::StatusOr<WriteReport> (*write)(Profile&, const WriteOptions&,
                                       ByteSink&);
  absl::StatusOr<Recording> (*read_recording)(Input&, const SampleChoice&);
};

using enum Format;
constexpr Kind kSampled = Kind::kSampled;

template <bool (*kTest)(absl::string_view)>
bool StartsAs(Input& input, Format /*format*/) {
  return kTest(input.window());
}

// Text comes before the formats whose signature a function's name can start
// with.
constexpr FormatRow kFormats[] = {
    {kInstrRaw, Kind::kInstr, "LLVM raw", "no compiler",
     StartsAs<instr::StartsAsRaw>},
    {kInstrIndexed, Kind::kInstr, "LLVM indexed", "Clang and rustc",
     StartsAs<instr::StartsAsIndexed>},
    {kInstrText, Kind::kInstr, "LLVM instrumentation text", "no compiler",
     instr::IsText},
    {kLlvmText, kSampled, "LLVM text", "Clang", IsLlvmText, ReadLlvmText,
     WriteLlvm},
    {kLlvmBinary, kSampled, "LLVM binary", "Clang", IsLlvmBinary,
     ReadLlvmBinary, WriteLlvm},
    {kLlvmExtBinary, kSampled, "LLVM extbinary", "Clang", IsLlvmBinary,
     ReadLlvmBinary, WriteLlvm},
    {kGcovLegacy, kSampled, "gcov legacy", "LLVM and Google's GCC 4",
     IsGcovFile, ReadGcov, WriteGcov},
    {kGcov1, kSampled, "gcov version 1", "GCC 7 to 11", IsGcovFile, ReadGcov,
     WriteGcov},
    {kGcov2, kSampled, "gcov version 2", "GCC 12 to 15", IsGcovFile, ReadGcov,
     WriteGcov},
    {kGcov3, kSampled, "gcov version 3", "GCC 16", IsGcovFile, ReadGcov,
     WriteGcov},
    {kPerfData, kSampled, "perf recording", "no compiler", StartsAs<IsPerfData>,
     nullptr, nullptr, ReadPerfData},
    {kSampleText, kSampled, "create_gcov's sample text", "no compiler",
     StartsAs<IsSampleText>, nullptr, nullptr, ReadSampleText},
    {kGcda, Kind::kGcda, ".gcda file", "GCC", StartsAs<StartsAsGcda>},
    {kGcdaStream, Kind::kGcda, ".gcda stream", "GCC", StartsAs<IsGcdaStream>},
    {kGcdaTree, Kind::kGcda, ".gcda tree", "GCC"},
};

const FormatRow& RowOf(Format format) {
  return *std::ranges::find(kFormats, format, &FormatRow::format);
}

// Whether the whole file is only a part of gcov's signature, in either byte
// order, or of one of LLVM's binary encodings.
bool IsCutSignature(absl::string_view file) {
  constexpr std::array kAllButTheLastByte = {"adc",
                                             "gcd",
                                             "\xff\xe5\xd0\xb1\xf4\xc9\x94\xa8",
                                             "\x84\xe4\xd0\xb1\xf4\xc9\x94\xa8",
                                             "\x81rforpl",
                                             "\x81Rforpl",
                                             "\xfflprofi"};
  return std::ranges::any_of(kAllButTheLastByte, [&](const char* start) {
    return absl::StartsWith(start, file);
  });
}

struct WrongFile {
  const char* what;  // Null for text.
  bool foreign = false;
};

WrongFile DescribeWrongFile(absl::string_view start) {
  const auto starts_with = [&](auto... texts) {
    return (absl::StartsWith(start, texts) || ...);
  };
  if (start.empty()) return {"the file is empty", true};
  if (const uint64_t magic = llvm::Cursor(start).Number();
      (magic & ~0xffULL) == llvm::kMagic) {
    return {magic == llvm::kCompactMagic
                ? "this is LLVM's withdrawn compact binary encoding; convert "
                  "it with llvm-profdata 16 or older"
                : "an unknown encoding of an LLVM sample profile"};
  }
  if (starts_with("\177ELF"))
    return {
        "this is an ELF program or library, not a profile; for a recording of "
        "it, name it with --program",
        true};
  if (starts_with("\x81rforpm\xff"))
    return {"this is a MemProf profile, which is not supported"};
  if (starts_with("\xff\xfe", "\xfe\xff"))
    return {"this is UTF-16 text; save it as UTF-8"};
  constexpr size_t kTarMagic = 257;
  // After tar: zip, 7-Zip, RAR, cpio, LZ4, lzip, compress and bzip2.
  if (start.find("ustar", kTarMagic) == kTarMagic ||
      starts_with("PK\3\4", "7z\xbc\xaf", "Rar!\x1a", "07070100", "\4\"M\x18",
                  "LZIP\1", "\x1f\x9d") ||
      (starts_with("BZh") && start.find("1AY&SY") == 4)) {
    return {
        "this is an archive, or compressed in a way that we do not read; "
        "unpack it first"};
  }
  if (!absl::StrContains(start, '\0')) return {nullptr, true};
  if (OrderOfMagic(start, kGcnoMagic)) {
    return {
        "this is a .gcno file of compiler notes, not a profile; the counts are "
        "in the .gcda file that a run writes",
        true};
  }
  return {"not a profile in any known format", true};
}

// Says what a file in none of our formats is instead.
absl::Status RefuseWrongFile(Input& input, bool& foreign) {
  const absl::string_view start = input.window().substr(0, kSignatureSize);
  if (!start.empty() && IsCutSignature(start))
    return input.Truncated("its signature");
  if (const std::optional<std::endian> order = OrderOfMagic(start)) {
    if (start.size() < 8) return input.Truncated("the header");
    const uint32_t version = LoadU32(start.data() + 4, *order);
    return input.Error(
        4, version == 4 ? "gcov version 4 is a proposal that no GCC release "
                          "reads; write the "
                          "profile with create_gcov -gcov_version=3"
                        : absl::StrFormat("unknown gcov version %#x", version));
  }
  const WrongFile wrong = DescribeWrongFile(start);
  foreign = wrong.foreign;
  if (wrong.what != nullptr) return input.Error(0, wrong.what);
  // The reader of text can tell which line is wrong.
  FileInfo info;
  AFDO_RETURN_IF_ERROR(ReadLlvmText(
      input, {nullptr, info, [](Function&) { return absl::OkStatus(); }}));
  return input.Error(0, "not a profile in any known format");
}

// A line that ends in a time of day reads as a header of LLVM text, but only a
// profile goes on with an indented location.
bool HasIndentedLocation(Input& input) {
  input.Fill(input.window().size() + kSignatureSize);
  for (const absl::string_view line :
       absl::StrSplit(input.window(), absl::ByAnyChar("\r\n"))) {
    const absl::string_view text = absl::StripLeadingAsciiWhitespace(line);
    const size_t end = text.find_first_not_of("0123456789.");
    if (text.size() != line.size() && end != 0 && end != text.npos &&
        text[end] == ':')
      return true;
  }
  return false;
}

}  // namespace

Kind KindOf(Format format) { return RowOf(format).kind; }
const char* FormatName(Format format) { return RowOf(format).name; }
const char* CompilersThatRead(Format format) { return RowOf(format).compilers; }

absl::StatusOr<Format> Identify(Input& input, bool* foreign) {
  bool unwanted = false;
  if (foreign == nullptr) foreign = &unwanted;
  if (!input.Fill(kSignatureSize))
    AFDO_RETURN_IF_ERROR(input.ReadAll().status());
  for (const FormatRow& row : kFormats) {
    if (row.recognize == nullptr || !row.recognize(input, row.format)) continue;
    *foreign = (row.format == kLlvmText && !HasIndentedLocation(input)) ||
               (row.format == kInstrText && !instr::HasLabels(input.window()));
    return row.format;
  }
  return RefuseWrongFile(input, *foreign);
}

absl::Status MixingError(absl::string_view name, Kind kind, Kind others) {
  return absl::InvalidArgumentError(
      absl::StrCat(name, ": this is ", FactsOf(kind).one,
                   ", which cannot be mixed with ", FactsOf(others).many));
}

absl::Status ReadFunctions(Input& input, const ReadTarget& target,
                           std::optional<Format> format) {
  AFDO_ASSIGN_OR_RETURN(target.info.format, format ? *format : Identify(input));
  const FormatRow& row = RowOf(target.info.format);
  if (IsRecording(row.format))
    return input.Error(0, "this is a recording, and not yet a profile");
  if (row.read == nullptr) return MixingError(input.name(), row.kind, kSampled);
  ReadTarget sized = target;
  sized.jobs = JobsForSize(input.remaining().value_or(UINT32_MAX), target.jobs);
  AFDO_RETURN_IF_ERROR(row.read(input, sized));
  return input.Finish();
}

absl::StatusOr<Recording> ReadRecording(Input& input, Format format,
                                        const SampleChoice& choice) {
  return RowOf(format).read_recording(input, choice);
}

absl::StatusOr<WriteReport> WriteProfile(Profile& profile,
                                         const WriteOptions& options,
                                         ByteSink& sink) {
  const FormatRow& row = RowOf(options.format);
  if (row.write == nullptr ||
      profile.compiler.value_or(CompilerOf(row.format)) !=
          CompilerOf(row.format) ||
      (profile.llvm.vtables && !HasVtables(row.format))) {
    return absl::FailedPreconditionError(
        absl::StrCat("the profile has not been converted to ", row.name));
  }
  return row.write(profile, options, sink);
}

}  // namespace afdo
