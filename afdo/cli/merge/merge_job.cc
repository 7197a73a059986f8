#include "afdo/cli/merge/merge_job.h"

#include <csignal>
#include <map>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/cli/merge/progress.h"
#include "afdo/formats/gcda/gcda_tree.h"
#include "afdo/io/directory.h"
#include "afdo/io/path.h"
#include "afdo/io/tree_journal.h"
#include "afdo/io/update_lock.h"

namespace afdo {

absl::Status MergeJob::Start(std::vector<MergeInput> inputs) {
  inputs_ = std::move(inputs);
  // Before any path is looked at, since the lock's holder may replace the file.
  absl::StatusOr<FileDescriptor> lock = LockForUpdate(flags_.output);
  // A stream starts its total. Only under the lock is it sure to be the first.
  starts_total_ =
      flags_.gcda.subcommand == "merge-stream" && !IdentityOf(flags_.output);
  if (starts_total_) inputs_.erase(inputs_.begin());
  AFDO_RETURN_IF_ERROR(CheckPaths());
  if (!lock.ok()) return is_running_total() ? lock.status() : absl::OkStatus();
  lock_ = *std::move(lock);
  if (!IsDirectory(flags_.output)) return absl::OkStatus();
  const bool cut_off =
      IdentityOf(JoinPath(flags_.output, kJournalName)).has_value();
  AFDO_RETURN_IF_ERROR(UndoUnfinishedChanges(flags_.output));
  if (cut_off) {
    console_.Warning(absl::StrCat("an earlier merge into ", flags_.output,
                                  " was cut off, and has been undone"));
  }
  return absl::OkStatus();
}

absl::Status MergeJob::CheckOutputTakesBinary() const {
  if (flags_.output != kStandardStream || isatty(STDOUT_FILENO) == 0)
    return absl::OkStatus();
  return absl::FailedPreconditionError(
      "the output is binary, and standard output is a terminal; redirect it, "
      "or use -o FILE");
}

absl::Status MergeJob::OpenManifest(bool output_is_tree) {
  if (!wants_manifest()) return absl::OkStatus();
  const std::string output = RealPath(flags_.output);
  if (RealPath(flags_.manifest) == output)
    return absl::InvalidArgumentError("--manifest and -o name the same file");
  if (IsGcdaName(flags_.manifest)) {
    return absl::InvalidArgumentError(
        "--manifest names a .gcda file, which could be part of an input");
  }
  // In a tree that is yet to appear, it must wait for the tree.
  if (output_is_tree && !IdentityOf(output) &&
      DirectoryOf(RealPath(flags_.manifest)) == output)
    return absl::OkStatus();
  AFDO_ASSIGN_OR_RETURN(manifest_, OutputFile::Create(flags_.manifest));
  return absl::OkStatus();
}

absl::Status MergeJob::WriteManifest(const std::string& json) {
  if (manifest_ == nullptr) {
    AFDO_ASSIGN_OR_RETURN(manifest_, OutputFile::Create(flags_.manifest));
  }
  return manifest_->Write(json);
}

absl::Status MergeJob::CheckPaths() {
  const std::optional<FileIdentity> output = IdentityOf(flags_.output);
  const std::optional<FileIdentity> manifest = IdentityOf(flags_.manifest);
  absl::flat_hash_map<FileIdentity, const MergeInput*> seen;
  for (const MergeInput& input : inputs_) {
    struct stat status;
    const bool standard = input.path == kStandardStream;
    if ((standard ? fstat(STDIN_FILENO, &status)
                  : stat(input.path.c_str(), &status)) != 0) {
      if (flags_.merge.failure_mode != FailureMode::kAny) continue;
      return FileError(input.listed_at.empty()
                           ? input.path
                           : absl::StrCat(input.listed_at, ": ", input.path),
                       "open");
    }
    if (IdentityOf(status) == manifest) {
      return absl::InvalidArgumentError(
          absl::StrCat("--manifest would overwrite the input ", input.path));
    }
    if (!input.used()) continue;
    total_bytes_ += status.st_size;
    if (IdentityOf(status) == output) running_total_ = &input - inputs_.data();
    const auto [first, is_new] = seen.emplace(IdentityOf(status), &input);
    if (is_new) continue;
    if (standard || S_ISFIFO(status.st_mode)) {
      return absl::InvalidArgumentError(absl::StrCat(
          input.path, " is given twice, but can be read only once"));
    }
    console_.Warning(
        absl::StrCat(input.path,
                     first->second->path == input.path
                         ? " is given twice"
                         : " is the same file as " + first->second->path,
                     ", and counts twice"));
  }
  return absl::OkStatus();
}

// A blend that lacks one side is seldom what was meant.
void MergeJob::WarnOfLostDirectories() const {
  std::map<size_t, bool> contributes;
  for (const MergeInput& input : inputs_)
    contributes[input.directory] |= input.used() || input.weight.is_zero();
  for (const MergeInput& input : inputs_) {
    if (input.directory == 0 ||
        std::exchange(contributes[input.directory], true))
      continue;
    console_.Warning(absl::StrCat("every file of the directory that holds ",
                                  input.path, " was left out"));
  }
}

absl::Status MergeJob::Merge(absl::FunctionRef<absl::Status(
                                 std::vector<MergeInput>&, const MergeOptions&)>
                                 merge) {
  auto progress = std::make_unique<Progress>(inputs_, total_bytes_, console_);
  MergeOptions options = flags_.merge;
  options.describe_inputs = wants_manifest();
  options.on_input_done = [&](size_t index) { progress->InputDone(index); };
  options.on_progress = [&](double done) { progress->PartDone(done); };
  AFDO_RETURN_IF_ERROR(merge(inputs_, options));
  progress.reset();
  WarnOfLostDirectories();
  if (running_total_.has_value() && !inputs_[*running_total_].used()) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the output ", flags_.output,
        " is also an input that was left out, so its counts would be lost"));
  }
  return absl::OkStatus();
}

absl::Status MergeJob::Finish(const std::vector<StepReport>& steps,
                              const OutputDescription& output,
                              absl::FunctionRef<absl::Status()> commit_output) {
  const std::string json =
      wants_manifest() ? ManifestJson(inputs_, options_, steps, output) : "";
  if (manifest_ != nullptr) AFDO_RETURN_IF_ERROR(WriteManifest(json));
  console_.Note(
      absl::StrCat("Merged data has ", output.functions, " functions"));
  // Repeating a run that seemed to fail would add to a running total twice. So
  // from here on, no signal ends it, and an error says how far it got.
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, nullptr);
  AFDO_RETURN_IF_ERROR(commit_output());
  if (!wants_manifest()) return absl::OkStatus();
  absl::Status status =
      manifest_ == nullptr ? WriteManifest(json) : absl::OkStatus();
  if (status.ok()) status = manifest_->Commit();
  if (status.ok()) return status;
  return {status.code(),
          absl::StrCat(flags_.output, " was written, but not the manifest: ",
                       status.message())};
}

}  // namespace afdo
