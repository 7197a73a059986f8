#include "afdo/cli/merge/gcda_command.h"

#include <algorithm>
#include <memory>

#include "absl/strings/str_cat.h"
#include "afdo/base/printable.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/gcda/gcda_tree.h"
#include "afdo/formats/gcda/gcda_writer.h"
#include "afdo/io/compression.h"
#include "afdo/io/directory.h"
#include "afdo/io/output_tree.h"
#include "afdo/merge/gcda/gcda_merge.h"
#include "afdo/merge/gcda/survey.h"

namespace afdo {
namespace {

// Where the merged files go: a tree, or one file.
class GcdaOutput {
 public:
  explicit GcdaOutput(MergeJob& job) : job_(job), path_(job.flags().output) {}

  absl::Status Open(const GcdaMerge& merge) {
    paths_ = merge.paths();
    written_.resize(paths_.size());
    const bool is_tree = merge.is_tree() || job_.starts_total();
    if (paths_.empty() && !(is_tree && job_.flags().allow_empty)) {
      return absl::FailedPreconditionError(
          absl::StrCat("no .gcda file is left to write",
                       is_tree ? "; use --allow-empty for an empty tree" : ""));
    }
    if (is_tree != merge.is_tree() && !paths_.empty()) {
      return absl::InvalidArgumentError(
          "merge-stream adds to a tree, in which a single .gcda file has no "
          "place");
    }
    AFDO_RETURN_IF_ERROR(job_.OpenManifest(is_tree));
    if (!is_tree) {
      AFDO_RETURN_IF_ERROR(job_.CheckOutputTakesBinary());
      AFDO_ASSIGN_OR_RETURN(file_, OutputFile::Create(path_, &file_digest_));
      return absl::OkStatus();
    }
    if (path_ == kStandardStream) {
      return absl::InvalidArgumentError(
          "a tree cannot go to standard output; use -o DIRECTORY");
    }
    AFDO_ASSIGN_OR_RETURN(tree_, OutputTree::Create(path_, paths_));
    return absl::OkStatus();
  }

  absl::Status Write(size_t index, const GcdaFile& file) {
    RawVector<char> buffer;
    const absl::string_view bytes = EncodeGcda(file, buffer);
    Digest tree_digest;
    if (tree_ != nullptr) {
      AFDO_RETURN_IF_ERROR(tree_->Write(index, bytes));
      if (job_.wants_manifest()) tree_digest.Add(bytes);
    } else {
      const auto sink = Compress(CompressionOfName(path_), *file_);
      AFDO_RETURN_IF_ERROR(sink->Write(bytes));
      AFDO_RETURN_IF_ERROR(sink->Finish());
    }
    const Digest& digest = tree_ != nullptr ? tree_digest : file_digest_;
    written_[index] = {file.header.FormatName(), file.FunctionCount(),
                       job_.wants_manifest() ? file.ArcTotal() : 0,
                       digest.size(), digest.Sha256Hex()};
    return absl::OkStatus();
  }

  OutputDescription Describe() const {
    OutputDescription all;
    TreeDigest digest;
    for (size_t i = 0; i < written_.size(); ++i) {
      if (i == 0) all.format_name = written_[i].format_name;
      all.functions += written_[i].functions;
      all.samples += written_[i].samples;
      digest.Add(paths_[i], written_[i].size, written_[i].sha256);
    }
    all.size = digest.size();
    all.sha256 = digest.Sha256Hex();
    return all;
  }

  // The compiler would read them along with ours.
  void WarnOfStaleFiles() const {
    if (tree_ == nullptr || !tree_->existed()) return;
    std::vector<std::string> stale =
        ListFiles(path_, IsGcdaName).value_or(std::vector<std::string>());
    std::erase_if(stale, [&](const std::string& path) {
      return std::ranges::binary_search(paths_, path);
    });
    if (stale.empty()) return;
    job_.console().Warning(absl::StrCat(
        path_, " keeps ", Plural(stale.size(), ".gcda file"),
        " that this merge did not write, such as ", stale.front()));
  }

  absl::Status Commit() {
    if (tree_ == nullptr) return file_->Commit(job_.is_running_total());
    if (job_.is_running_total()) AFDO_RETURN_IF_ERROR(tree_->MakeDurable());
    return tree_->Commit();
  }

 private:
  MergeJob& job_;
  const std::string& path_;
  std::vector<std::string> paths_;
  std::vector<OutputDescription> written_;
  std::unique_ptr<OutputTree> tree_;
  Digest file_digest_;
  std::unique_ptr<OutputFile> file_;
};

void WarnIfInexact(Inexactness inexactness, const Console& console) {
  if (inexactness.saturated) {
    console.Warning(kSaturationWarning);
  }
  if (inexactness.saturated || inexactness.rounded) {
    console.Warning(
        "counts were rounded, so they may not balance at each block; compile "
        "with -fprofile-correction");
  }
}

}  // namespace

absl::Status TranslateGcovTool(MergeFlags& flags) {
  const GcdaFlags& gcda = flags.gcda;
  std::vector<MergeInput>& inputs = flags.arguments;
  if (gcda.scale.has_value() && gcda.scale_to_max.has_value()) {
    return absl::InvalidArgumentError(
        "--scale and --scale-to-max exclude each other");
  }
  if (flags.output.empty() && gcda.subcommand == "merge")
    flags.output = "merged_profile";
  if (flags.output.empty() && gcda.subcommand == "rewrite")
    flags.output = "rewrite_profile";
  if (flags.output.empty())
    return absl::InvalidArgumentError("no output; use -o DIRECTORY or -o FILE");
  // gcov-tool adds a stream to the files that are there already.
  const bool adds_to_output = gcda.subcommand == "merge-stream";
  if (adds_to_output) {
    if (inputs.empty())
      inputs.push_back({.path = std::string(kStandardStream)});
    inputs.insert(inputs.begin(), {.path = flags.output});
  }
  if (!gcda.weights.empty() && gcda.weights.size() != inputs.size()) {
    return absl::InvalidArgumentError(
        absl::StrCat("--weight has ", Plural(gcda.weights.size(), "weight"),
                     " for ", Plural(inputs.size(), "input")));
  }
  for (size_t i = 0; i < gcda.weights.size(); ++i) {
    if (inputs[i].weight != Weight()) {
      return absl::InvalidArgumentError(
          absl::StrCat("--weight: ", inputs[i].path, " has a weight already"));
    }
    inputs[i].weight = gcda.weights[i];
  }
  return absl::OkStatus();
}

absl::Status MergeGcda(MergeJob& job) {
  const MergeFlags& flags = job.flags();
  AFDO_RETURN_IF_ERROR(job.Start(flags.arguments));
  GcdaOutput output(job);
  Inexactness inexactness;
  AFDO_RETURN_IF_ERROR(job.Merge([&](std::vector<MergeInput>& inputs,
                                     const MergeOptions& options) {
    GcdaMerge merge(inputs, options);
    AFDO_RETURN_IF_ERROR(merge.Plan(
        {flags.gcda.scale.value_or(1), flags.gcda.scale_to_max}, flags.output));
    AFDO_RETURN_IF_ERROR(output.Open(merge));
    AFDO_ASSIGN_OR_RETURN(inexactness,
                          merge.Run([&](size_t index, const GcdaFile& file) {
                            return output.Write(index, file);
                          }));
    return absl::OkStatus();
  }));
  WarnIfInexact(inexactness, job.console());
  output.WarnOfStaleFiles();
  return job.Finish({}, output.Describe(), [&] { return output.Commit(); });
}

}  // namespace afdo
