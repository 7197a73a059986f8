#include "tools/fuzz/fuzz_targets.h"

#include <sys/mman.h>

#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "afdo/base/status_macros.h"
#include "afdo/binary/line_table.h"
#include "afdo/formats/gcda/gcda_reader.h"
#include "afdo/formats/gcda/gcda_writer.h"
#include "afdo/formats/gcda/gcno_reader.h"
#include "afdo/formats/instr/writer.h"
#include "afdo/formats/profile_io.h"
#include "afdo/inputs/input_list.h"
#include "afdo/merge/gcda/gcda_merge.h"
#include "afdo/merge/instr/merge_sources.h"
#include "afdo/merge/merge_files.h"
#include "afdo/transform/instr_version.h"
#include "afdo/transform/shape.h"
#include "gcov_model/gcda/flow.h"
#include "gcov_model/gcda/function_match.h"

namespace afdo {
namespace {

// Bytes with a path.
class MemoryFile {
 public:
  explicit MemoryFile(absl::string_view bytes) {
    if (!WriteFully(file_.get(), bytes)) std::abort();
  }
  std::string path() const {
    return absl::StrCat("/proc/self/fd/", file_.get());
  }

 private:
  FileDescriptor file_{memfd_create("input", 0)};
};

absl::StatusOr<MergedProfile> Read(absl::string_view bytes) {
  return ReadProfile(MemoryFile(bytes).path());
}

absl::StatusOr<std::string> Write(Profile& profile,
                                  const WriteOptions& options) {
  StringSink sink;
  AFDO_RETURN_IF_ERROR(WriteProfile(profile, options, sink).status());
  return std::move(sink.contents());
}

// GCC's formats hold 63 bits.
WideCount StoredSamples(const Profile& profile) {
  return Summarize(profile, kMaxGccCount).summary.total;
}

absl::StatusOr<bool> FuzzSampled(absl::string_view bytes) {
  absl::StatusOr<MergedProfile> first = Read(bytes);
  if (!first.ok()) return false;
  WriteOptions options = {.format = *first->format};
  // Text refuses names that it could not read back, and offers this instead.
  if (options.format == Format::kLlvmText &&
      !Write(first->profile, options).ok()) {
    options.format = Format::kLlvmExtBinary;
  }
  const absl::StatusOr<std::string> attempt = Write(first->profile, options);
  if (absl::StrContains(attempt.status().message(), "cannot hash"))
    return false;
  AFDO_ASSIGN_OR_RETURN(const std::string written, attempt);
  if (first->profile.functions.empty() && written.empty()) return true;
  AFDO_ASSIGN_OR_RETURN(MergedProfile second, Read(written));
  AFDO_ASSIGN_OR_RETURN(const std::string rewritten,
                        Write(second.profile, options));
  if (rewritten != written ||
      StoredSamples(first->profile) != StoredSamples(second.profile) ||
      first->profile.functions.size() != second.profile.functions.size()) {
    return absl::InternalError(
        "the profile changed when it was written and read");
  }
  // These may refuse a profile, but not crash on it.
  Shape(second.profile,
        {.max_nesting = 1,
         .gcc = 12,
         .max_inlined_per_location = 1,
         .max_call_targets = 1},
        options)
      .IgnoreError();
  return true;
}

absl::Status CheckMergedGcda(const std::string& path, const GcdaFile& file) {
  if (absl::StartsWith(path, "/") ||
      absl::StrContains("/" + path + "/", "/../")) {
    return absl::InternalError("a streamed name leads outside: " + path);
  }
  RawVector<char> buffer;
  const std::string written(EncodeGcda(file, buffer));
  Input input = Input::FromBytes("written", written);
  GcdaFile again;
  AFDO_RETURN_IF_ERROR(ReadGcda(input, again));
  if (EncodeGcda(again, buffer) == written) return absl::OkStatus();
  return absl::InternalError("the file changed when it was written and read");
}

// A file or a stream is merged with itself, with a weight, and then written.
absl::StatusOr<bool> FuzzGcda(absl::string_view bytes) {
  const MemoryFile file(bytes);
  const std::vector<MergeInput> inputs = {
      {.path = file.path(), .weight = {3, uint64_t{1} << 63}},
      {.path = file.path()}};
  const MergeOptions options = {.jobs = 1};
  absl::StatusOr<InputSet> found = FindInputs(inputs, options, Kind::kGcda);
  if (!found.ok()) return false;
  GcdaMerge merge(*found, options,
                  {.scaling = {.scale = 1}, .running_total = true});
  if (!merge.Plan().ok()) return false;
  const std::vector<std::string> paths = merge.paths();
  absl::Status survived;
  const auto check = [&](size_t index, const GcdaFile& merged) {
    survived.Update(CheckMergedGcda(paths[index], merged));
    return survived;
  };
  const bool accepted = merge.Run(check).ok();
  AFDO_RETURN_IF_ERROR(survived);
  return accepted;
}

absl::StatusOr<instr::Merged> MergeInstrCopies(absl::string_view bytes,
                                               size_t copies) {
  const MemoryFile file(bytes);
  const MergeOptions options = {.jobs = 1};
  AFDO_ASSIGN_OR_RETURN(
      InputSet found,
      FindInputs(std::vector<MergeInput>(copies, {.path = file.path()}),
                 options, Kind::kInstr));
  return instr::MergeSources(found, options);
}

// A file is merged with itself, so that the second copy is only compared, and
// then written in both formats.
absl::StatusOr<bool> FuzzInstr(absl::string_view bytes) {
  const absl::StatusOr<instr::Merged> first = MergeInstrCopies(bytes, 2);
  if (!first.ok()) return false;
  // Like a user, it names a release when asked for one.
  constexpr int kLlvm = 22;
  absl::StatusOr<instr::VersionChoice> fitted =
      instr::FitToVersion(*first->profile, {}, {});
  if (absl::StrContains(fitted.status().message(), "add --llvm N"))
    fitted = instr::FitToVersion(*first->profile, kLlvm, {});
  AFDO_ASSIGN_OR_RETURN(const instr::VersionChoice choice, std::move(fitted));
  for (const bool as_text : {false, true}) {
    const auto write = [&](const instr::Profile& profile, StringSink& sink) {
      return as_text ? instr::WriteText(profile, sink)
                     : instr::WriteIndexed(profile, choice.version, 1, sink);
    };
    StringSink written;
    const absl::Status status = write(*first->profile, written);
    if (absl::StrContains(status.message(), "text cannot hold")) continue;
    AFDO_RETURN_IF_ERROR(status);
    AFDO_ASSIGN_OR_RETURN(const instr::Merged second,
                          MergeInstrCopies(written.contents(), 1));
    StringSink rewritten;
    AFDO_RETURN_IF_ERROR(write(*second.profile, rewritten));
    if (rewritten.contents() != written.contents() ||
        TotalCount(*first->profile) != TotalCount(*second.profile))
      return absl::InternalError(
          "the sum changed when it was written and read");
  }
  return true;
}

// Each graph is solved, and no function matches another than itself.
absl::StatusOr<bool> FuzzGcno(absl::string_view bytes) {
  Input input = Input::FromBytes("notes", bytes);
  const absl::StatusOr<ObjectNotes> notes = ReadGcno(input);
  if (!notes.ok()) return false;
  const std::vector<uint32_t> matches = MatchFunctions(*notes, *notes);
  for (size_t i = 0; i < matches.size(); ++i) {
    if (matches[i] != i && matches[i] != kNoFunction)
      return absl::InternalError("a function matches another than itself");
    const FunctionNotes& function = notes->functions[i];
    std::vector<Count> counters(function.counted_arcs);
    if (!FlowBalances(function, counters))
      return absl::InternalError("a function that never ran does not balance");
    std::ranges::fill(counters, kMaxGccCount);
    FlowBalances(function, counters);
  }
  return true;
}

absl::StatusOr<bool> FuzzList(absl::string_view bytes) {
  const auto exists = [](const std::string& path) {
    return absl::ascii_isalpha(path[0]) || absl::EndsWith(path, "!");
  };
  const absl::StatusOr<std::vector<TextLine>> lines =
      SplitTextLines("list", bytes);
  if (!lines.ok()) return false;
  Renames renames;
  ParseRenames(*lines, renames).IgnoreError();
  const absl::StatusOr<std::vector<MergeInput>> inputs =
      ParseInputList(*lines, exists);
  if (!inputs.ok()) return false;
  for (const MergeInput& input : *inputs) {
    const std::string line =
        absl::StrCat(input.weight.whole, ",\"",
                     absl::StrReplaceAll(input.path, {{"\"", "\"\""}}), "\"");
    AFDO_ASSIGN_OR_RETURN(
        const std::vector<MergeInput> again,
        ParseInputList({{line}}, [&](const std::string& path) {
          return path == input.path;
        }));
    if (again.size() != 1 || again[0].path != input.path ||
        again[0].weight.whole != input.weight.whole) {
      return absl::InternalError(
          "a line changed when it was written and read: " + line);
    }
  }
  return true;
}

absl::StatusOr<bool> FuzzRecording(absl::string_view bytes) {
  Input input = Input::FromBytes("input", bytes);
  const absl::StatusOr<Format> format = Identify(input);
  if (!format.ok() || !IsRecording(*format)) return false;
  const absl::StatusOr<Recording> recording = ReadRecording(input, *format, {});
  if (!recording.ok()) return false;
  WideCount placed = 0;
  for (const RecordedBinary& binary : recording->binaries)
    placed += binary.samples;
  if (placed <= recording->samples) return true;
  return absl::InternalError("the binaries have more samples than there are");
}

absl::StatusOr<bool> FuzzLineTable(absl::string_view bytes) {
  const LineSections sections = {bytes, bytes, bytes};
  const std::optional<std::vector<LineRow>> rows = ReadLineRows(sections, 0);
  if (rows && !std::ranges::is_sorted(*rows, {}, &LineRow::address))
    return absl::InternalError("the rows are out of order");
  return ReadSourcePaths(sections, 0, "/") && rows;
}

}  // namespace

absl::StatusOr<bool> Fuzz(absl::string_view target, absl::string_view bytes) {
  if (target == "line-table") return FuzzLineTable(bytes);
  if (target == "recording") return FuzzRecording(bytes);
  if (target == "list") return FuzzList(bytes);
  if (target == "gcno") return FuzzGcno(bytes);
  if (target == "gcda") return FuzzGcda(bytes);
  // The reader is chosen by content, so these differ in their seeds.
  if (absl::StartsWith(target, "instr-")) return FuzzInstr(bytes);
  if (target == "gcov" || absl::StartsWith(target, "llvm-"))
    return FuzzSampled(bytes);
  return absl::InvalidArgumentError(
      absl::StrCat("no target is named '", target, "'"));
}

}  // namespace afdo
