#include "afdo/cli/merge/sampled_command.h"

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/cli/merge/merge_for_format.h"
#include "afdo/cli/merge/shaping_notes.h"
#include "afdo/formats/profile_io.h"
#include "afdo/io/compression.h"

namespace afdo {
namespace {

absl::StatusOr<ShapeReport> ShapeAsAsked(const MergeJob& job, Merged& merged) {
  const MergeFlags& flags = job.flags();
  ShapeOptions options = flags.shaping;
  options.fit = !flags.format.verbatim;
  options.gcc = flags.format.gcc;
  options.compression = CompressionOfName(flags.output);
  AFDO_ASSIGN_OR_RETURN(ShapeReport report,
                        Shape(merged.profile, options, merged.write));
  PrintShapeReport(report,
                   options.gcc ? absl::StrCat("GCC ", *options.gcc)
                               : CompilersThatRead(merged.write.format),
                   flags.verbose, job.console());
  if (merged.profile.functions.empty() && !flags.allow_empty) {
    return absl::FailedPreconditionError(
        "the output would have no functions, and a compiler may treat the "
        "whole "
        "program as cold; use --allow-empty to write it anyway");
  }
  return report;
}

absl::Status Write(const MergeJob& job, Merged& merged, ByteSink& file) {
  if (merged.write.format != Format::kLlvmText)
    AFDO_RETURN_IF_ERROR(job.CheckOutputTakesBinary());
  const std::unique_ptr<ByteSink> sink =
      Compress(CompressionOfName(job.flags().output), file);
  AFDO_ASSIGN_OR_RETURN(const WriteReport report,
                        WriteProfile(merged.profile, merged.write, *sink));
  if (report.saturated) {
    job.console().Warning(kSaturationWarning);
  }
  return sink->Finish();
}

}  // namespace

absl::Status MergeSampled(MergeJob& job, std::vector<MergeInput> files) {
  const MergeFlags& flags = job.flags();
  AFDO_RETURN_IF_ERROR(job.Start(std::move(files)));
  AFDO_RETURN_IF_ERROR(job.OpenManifest(/*output_is_tree=*/false));
  Digest digest;
  AFDO_ASSIGN_OR_RETURN(
      const std::unique_ptr<OutputFile> output,
      OutputFile::Create(flags.output,
                         job.wants_manifest() ? &digest : nullptr));

  // Never freed: the process is about to end, and freeing takes a while.
  static Merged& merged = *new Merged;
  std::vector<std::string> warnings;
  AFDO_RETURN_IF_ERROR(job.Merge(
      [&](std::vector<MergeInput>& inputs, const MergeOptions& options) {
        AFDO_ASSIGN_OR_RETURN(
            merged, MergeForFormat(flags.format, inputs, options, warnings));
        return absl::OkStatus();
      }));
  for (const std::string& warning : warnings) job.console().Warning(warning);

  AFDO_ASSIGN_OR_RETURN(const ShapeReport report, ShapeAsAsked(job, merged));
  AFDO_RETURN_IF_ERROR(Write(job, merged, *output));
  return job.Finish(
      report.steps,
      {FormatName(merged.write.format), merged.profile.functions.size(),
       job.wants_manifest() ? SampleCount(merged.profile) : 0, digest.size(),
       digest.Sha256Hex()},
      [&] { return output->Commit(job.is_running_total()); });
}

}  // namespace afdo
