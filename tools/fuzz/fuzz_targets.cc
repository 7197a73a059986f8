#include "tools/fuzz/fuzz_targets.h"

#include <sys/mman.h>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/gcda/gcda_reader.h"
#include "afdo/formats/gcda/gcda_tree.h"
#include "afdo/formats/gcda/gcda_writer.h"
#include "afdo/formats/profile_io.h"
#include "afdo/merge/gcda/file_sum.h"
#include "afdo/merge/input_list.h"
#include "afdo/merge/merge_files.h"
#include "afdo/transform/shape.h"

namespace afdo {
namespace {

absl::StatusOr<MergedProfile> Read(absl::string_view bytes) {
  const FileDescriptor file(memfd_create("input", 0));
  if (!WriteFully(file.get(), bytes)) return FileError("memory", "write");
  return ReadProfile(absl::StrCat("/proc/self/fd/", file.get()));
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

// A file is merged, with a weight, before it is written.
absl::StatusOr<bool> FuzzGcda(absl::string_view bytes) {
  Input input = Input::FromBytes("input", bytes);
  absl::StatusOr<GcdaTree> tree = LoadGcdaTree(input);
  if (!tree.ok()) return false;
  for (auto& [path, file] : *tree) {
    if (absl::StartsWith(path, "/") ||
        absl::StrContains("/" + path + "/", "/../")) {
      return absl::InternalError("a streamed name leads outside: " + path);
    }
    FileSum sum;
    if (!sum.Add(file, path, Weight{3, uint64_t{1} << 63}).ok()) return false;
    AFDO_RETURN_IF_ERROR(sum.Add(file, path, Weight()));
    sum.Finish(file);
    RawVector<char> buffer;
    const std::string written(EncodeGcda(file, buffer));
    Input again = Input::FromBytes("written", written);
    AFDO_RETURN_IF_ERROR(ReadGcda(again, file));
    if (EncodeGcda(file, buffer) != written) {
      return absl::InternalError(
          "the file changed when it was written and read");
    }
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

}  // namespace

absl::StatusOr<bool> Fuzz(absl::string_view target, absl::string_view bytes) {
  if (target == "list") return FuzzList(bytes);
  if (target == "gcda") return FuzzGcda(bytes);
  // The reader is chosen by content, so these differ in their seeds.
  if (target == "gcov" || absl::StartsWith(target, "llvm-"))
    return FuzzSampled(bytes);
  return absl::InvalidArgumentError(
      absl::StrCat("no target is named '", target, "'"));
}

}  // namespace afdo
