#include <algorithm>
#include <map>
#include <mutex>

#include "absl/strings/str_cat.h"
#include "afdo/base/printable.h"
#include "afdo/base/status_macros.h"
#include "afdo/driver/kinds.h"
#include "afdo/formats/gcda/gcda_writer.h"
#include "afdo/io/directory.h"

namespace afdo {
namespace {

GcdaOptions OptionsOf(const MergeJob& job) {
  const MergeRequest& request = job.request;
  return {request.scaling, request.target, request.shaping.path_prefixes,
          job.inputs.total || request.total_weight};
}

void NoteRuns(const MergeJob& job) {
  std::map<absl::string_view, size_t> runs;
  for (const Source& source : job.inputs.sources) {
    if (!source.run_of().empty()) ++runs[source.run_of()];
  }
  for (const auto& [directory, count] : runs) {
    job.report.notes.push_back(
        absl::StrCat(directory, " holds ", count,
                     " runs of one build, which were summed; --keep-paths "
                     "takes it as one tree"));
  }
}

absl::Status CheckEmptyOutput(const MergeJob& job, bool is_tree) {
  if (is_tree && job.request.allow_empty) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat("no .gcda file is left to write",
                   is_tree ? "; use --allow-empty for an empty tree" : ""));
}

// Returns whether the output is a tree.
absl::StatusOr<bool> OpenOutput(const MergeJob& job, const GcdaMerge& merge) {
  const std::vector<std::string> paths = merge.paths();
  const bool is_tree = merge.is_tree() || job.request.total_weight;
  if (paths.empty()) AFDO_RETURN_IF_ERROR(CheckEmptyOutput(job, is_tree));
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

void WarnIfInexact(Inexactness inexactness,
                   std::vector<std::string>& warnings) {
  if (inexactness.saturated) warnings.emplace_back(kSaturationWarning);
  if (inexactness.saturated || inexactness.rounded) {
    warnings.emplace_back(
        "counts were rounded, so they may not balance at each block; compile "
        "with -fprofile-correction");
  }
  if (inexactness.sum_max_saturated) {
    warnings.emplace_back(
        "whole multipliers took sum_max past 2^32-1, so GCC will take more "
        "code for hot; "
        "use simpler weights, or round with --scale 1");
  }
}

}  // namespace

absl::Status MergeGcda(const MergeJob& job) {
  GcdaMerge merge(job.inputs, job.options, OptionsOf(job));
  AFDO_RETURN_IF_ERROR(merge.Plan());
  AFDO_RETURN_IF_ERROR(CheckGates(job));
  AFDO_ASSIGN_OR_RETURN(const bool is_tree, OpenOutput(job, merge));

  std::mutex mutex;
  size_t first = SIZE_MAX;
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
    first = std::min(first, index);
    if (index == first) output.format_name = file.header.FormatName();
    output.functions += file.FunctionCount();
    if (job.options.describe_inputs) output.samples += file.ArcTotal();
    return absl::OkStatus();
  };
  AFDO_ASSIGN_OR_RETURN(const Inexactness inexactness, merge.Run(write));

  std::ranges::copy(merge.warnings(), std::back_inserter(job.report.warnings));
  if (first == SIZE_MAX) AFDO_RETURN_IF_ERROR(CheckEmptyOutput(job, is_tree));
  WarnIfInexact(inexactness, job.report.warnings);
  if (is_tree) WarnOfStaleFiles(job, merge.paths());
  NoteRuns(job);
  return absl::OkStatus();
}

}  // namespace afdo
