#include "afdo/driver/outputs.h"

#include <csignal>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/io/path.h"

namespace afdo {

absl::Status Outputs::OpenManifest(bool output_is_tree) {
  const std::string& path = request_.manifest;
  if (path.empty()) return absl::OkStatus();
  const std::string output = RealPath(request_.output);
  if (RealPath(path) == output)
    return absl::InvalidArgumentError("--manifest and -o name the same file");
  if (IsGcdaName(path))
    return absl::InvalidArgumentError(
        "--manifest names a .gcda file, which could be part of an input");
  // In a tree that is yet to appear, it must wait for the tree.
  if (output_is_tree && !IdentityOf(output) &&
      DirectoryOf(RealPath(path)) == output)
    return absl::OkStatus();
  AFDO_ASSIGN_OR_RETURN(manifest_, OutputFile::Create(path));
  return absl::OkStatus();
}

absl::Status Outputs::WriteManifest(const MergeReport& report) {
  if (manifest_ == nullptr) {
    AFDO_ASSIGN_OR_RETURN(manifest_, OutputFile::Create(request_.manifest));
  }
  AFDO_RETURN_IF_ERROR(manifest_->Write(ManifestJson(request_, report)));
  return manifest_->Finish();
}

absl::Status Outputs::OpenFile() {
  AFDO_RETURN_IF_ERROR(OpenManifest(false));
  AFDO_ASSIGN_OR_RETURN(
      file_,
      OutputFile::Create(request_.output, describe_ ? &file_digest_ : nullptr));
  return absl::OkStatus();
}

absl::Status Outputs::WriteFile(
    bool binary, absl::FunctionRef<absl::Status(ByteSink&)> write) {
  if (binary && request_.output == kStandardStream &&
      isatty(STDOUT_FILENO) != 0) {
    return absl::FailedPreconditionError(
        "the output is binary, and standard output is a terminal; redirect it, "
        "or use -o FILE");
  }
  const std::unique_ptr<ByteSink> sink =
      Compress(CompressionOfName(request_.output), *file_, PoolJobs());
  AFDO_RETURN_IF_ERROR(write(*sink));
  AFDO_RETURN_IF_ERROR(sink->Finish());
  written_.push_back({"", file_digest_.size(), file_digest_.Sha256Hex()});
  return absl::OkStatus();
}

absl::Status Outputs::OpenTree(const std::vector<std::string>& paths) {
  AFDO_RETURN_IF_ERROR(OpenManifest(true));
  if (request_.output == kStandardStream)
    return absl::InvalidArgumentError(
        "a tree cannot go to standard output; use -o DIRECTORY");
  for (const std::string& path : paths) written_.push_back({path});
  AFDO_ASSIGN_OR_RETURN(tree_, OutputTree::Create(request_.output, paths));
  return absl::OkStatus();
}

absl::Status Outputs::WriteTreeFile(size_t index, absl::string_view bytes) {
  if (describe_) {
    Digest digest;
    digest.Add(bytes);
    written_[index].size = digest.size();
    written_[index].sha256 = digest.Sha256Hex();
  }
  return tree_->Write(index, bytes);
}

absl::Status Outputs::Commit(bool durable, MergeReport& report) {
  if (describe_) {
    TreeDigest digest;
    for (const Written& file : written_) {
      if (!file.sha256.empty()) digest.Add(file.path, file.size, file.sha256);
    }
    report.output.size = digest.size();
    report.output.sha256 = digest.Sha256Hex();
  }
  if (manifest_ != nullptr) AFDO_RETURN_IF_ERROR(WriteManifest(report));
  // Repeating a run that seemed to fail would add to a running total twice. So
  // from here on, no signal ends it, and an error says how far it got.
  request_.on_commit();
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  const absl::Cleanup restore = [&] {
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
  };
  if (tree_ != nullptr && durable) AFDO_RETURN_IF_ERROR(tree_->MakeDurable());
  AFDO_RETURN_IF_ERROR(tree_ != nullptr ? tree_->Commit()
                                        : file_->Commit(durable));
  if (request_.manifest.empty()) return absl::OkStatus();
  absl::Status status =
      manifest_ == nullptr ? WriteManifest(report) : absl::OkStatus();
  if (status.ok()) status = manifest_->Commit();
  if (status.ok()) return status;
  return {status.code(),
          absl::StrCat(request_.output, " was written, but not the manifest: ",
                       status.message())};
}

}  // namespace afdo
