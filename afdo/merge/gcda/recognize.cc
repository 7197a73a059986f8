#include "afdo/merge/gcda/recognize.h"

#include "afdo/formats/gcda/gcda_reader.h"
#include "afdo/formats/gcda/gcda_tree.h"
#include "afdo/formats/profile_io.h"
#include "afdo/io/directory.h"

namespace afdo {

bool IsSampled(Input& input) {
  FileInfo info;
  const absl::Status status = ReadFunctions(
      input, {nullptr, info, [](Function&) { return absl::CancelledError(); }});
  return status.ok() || absl::IsCancelled(status);
}

bool IsSampledFile(const std::string& path) {
  absl::StatusOr<Input> input = Input::Open(path);
  return input.ok() && IsSampled(*input);
}

bool HasGcdaFile(const std::vector<MergeInput>& arguments, FailureMode mode) {
  bool settled = false;
  for (const MergeInput& argument : arguments) {
    const std::string& path = argument.path;
    if ((settled && !IsGcdaName(path)) || argument.weight.is_zero() ||
        IsDirectory(path))
      continue;
    if (GcdaContentOf(Input::Peek(path, kGcdaSignatureSize)) !=
        GcdaContent::kNone) {
      return true;
    }
    // Under kAny a bad file ends the merge, of whichever kind.
    settled = settled || mode == FailureMode::kAny || !CanBeReadTwice(path) ||
              IsSampledFile(path);
  }
  return false;
}

}  // namespace afdo
