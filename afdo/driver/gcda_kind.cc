#include <algorithm>
#include <mutex>

#include "absl/strings/str_cat.h"
#include "afdo/base/printable.h"
#include "afdo/base/status_macros.h"
#include "afdo/driver/kinds.h"
#include "afdo/formats/gcda/gcda_writer.h"
#include "afdo/io/directory.h"

namespace afdo {
namespace {

// Returns whether the output is a tree.
absl::StatusOr<bool> OpenOutput(const MergeJob& job, const GcdaMerge& merge) {
  const std::vector<std::string> paths = merge.paths();
  const bool is_tree = merge.is_tree() || job.request.total_weight;
  if (paths.empty() && !(is_tree && job.request.allow_empty)) {
    return absl::FailedPreconditionError(
        absl::StrCat("no .gcda file is left to write",
                     is_tree ? "; use --allow-empty for an empty tree" : ""));
  }
  if (is_tree != merge.is_tree() && !paths.empty())
    return absl::InvalidArgumentError(
        "merge-stream adds to a tree, in which a single .gcda file has no "
        "place");
  AFDO_RETURN_IF_ERROR(is_tree ? job.outputs.OpenTree(paths)
                               : job.outputs.OpenFile());
  return is_tree;
}

// The compiler would read them along with ours.
void WarnOfStaleFiles(const MergeJob& job,
                      const std::vector<std::string>& ours) {
  std::vector<std::string> stale =
      ListFiles(job.request.output).value_or(std::vector<std::string>());
  std::erase_if(stale, [&](const std::string& path) {
    return !IsGcdaName(path) || std::ranges::binary_search(ours, path);
  });
  if (stale.empty()) return;
  job.report.warnings.push_back(absl::StrCat(
      job.request.output, " keeps ", Plural(stale.size(), ".gcda file"),
      " that this merge did not write, such as ", stale.front()));
}

}  // namespace

absl::Status MergeGcda(const MergeJob& job) {
  GcdaMerge merge(job.inputs, job.options);
  AFDO_RETURN_IF_ERROR(merge.Plan(job.request.scaling));
  AFDO_ASSIGN_OR_RETURN(const bool is_tree, OpenOutput(job, merge));

  std::mutex mutex;
  const auto write = [&](size_t index, const GcdaFile& file) {
    RawVector<char> buffer;
    const absl::string_view bytes = EncodeGcda(file, buffer);
    AFDO_RETURN_IF_ERROR(is_tree
                             ? job.outputs.WriteTreeFile(index, bytes)
                             : job.outputs.WriteFile(true, [&](ByteSink& sink) {
                                 return sink.Write(bytes);
                               }));
    const std::lock_guard lock(mutex);
    OutputReport& output = job.report.output;
    if (index == 0) output.format_name = file.header.FormatName();
    output.functions += file.FunctionCount();
    if (job.options.describe_inputs) output.samples += file.ArcTotal();
    return absl::OkStatus();
  };
  AFDO_ASSIGN_OR_RETURN(const Inexactness inexactness, merge.Run(write));

  if (inexactness.saturated)
    job.report.warnings.emplace_back(kSaturationWarning);
  if (inexactness.saturated || inexactness.rounded) {
    job.report.warnings.emplace_back(
        "counts were rounded, so they may not balance at each block; compile "
        "with -fprofile-correction");
  }
  if (is_tree) WarnOfStaleFiles(job, merge.paths());
  return absl::OkStatus();
}

}  // namespace afdo
