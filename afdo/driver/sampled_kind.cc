#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/driver/kinds.h"
#include "afdo/formats/profile_io.h"
#include "afdo/merge/merge_files.h"
#include "afdo/transform/convert.h"
#include "afdo/transform/remedies.h"
#include "afdo/transform/unfitted.h"

namespace afdo {
namespace {

// As much as the request says, with what that implies.
absl::StatusOr<FormatOptions> FormatAskedFor(const MergeRequest& request) {
  FormatOptions asked = request.format;
  if (const std::optional<int> gcc = request.shaping.gcc) {
    const std::optional<Format> read = FormatForGcc(*gcc);
    if (!read)
      return absl::InvalidArgumentError(
          absl::StrCat("GCC ", *gcc, " is not known"));
    if (asked.format.value_or(*read) != read) {
      return absl::InvalidArgumentError(absl::StrCat(
          "--gcc ", *gcc, " reads ", FormatName(*read),
          ", but another option asks for ", FormatName(*asked.format)));
    }
    asked.format = read;
  }
  if (!asked.format) return asked;
  if (asked.compiler.value_or(CompilerOf(*asked.format)) !=
      CompilerOf(*asked.format))
    return absl::InvalidArgumentError(
        "one option asks for a GCC profile, but another for an LLVM one");
  asked.compiler = CompilerOf(*asked.format);
  return asked;
}

// A profile cannot be turned back into what it was made from.
absl::Status CheckOriginalsStay(const MergeJob& job) {
  const std::string& output = job.request.output;
  if (job.inputs.total && job.inputs.sources[*job.inputs.total].is_recording())
    return absl::InvalidArgumentError(
        "the output would replace the recording " + output);
  for (const std::string& program : job.options.recordings.programs) {
    if (IdentityOf(program) && IdentityOf(program) == IdentityOf(output))
      return absl::InvalidArgumentError(
          "the output would replace the program " + output);
  }
  return absl::OkStatus();
}

// Chooses the format, and makes the sum one that it can hold.
absl::StatusOr<WriteOptions> Prepare(const MergeJob& job,
                                     const FormatOptions& asked,
                                     MergedProfile& merged) {
  std::vector<std::string>& warnings = job.report.warnings;
  std::ranges::move(merged.warnings, std::back_inserter(warnings));
  Format to = asked.format.value_or(merged.format.value_or(Format::kGcov3));
  if (merged.gcc() && IsGcov(to) && !asked.format && !job.inputs.total &&
      FormatForGcc(*merged.builders.begin()) != to) {
    return absl::FailedPreconditionError(
        absl::StrCat("the programs were built by GCC ",
                     *merged.builders.begin(), " and GCC ", *merged.gcc(),
                     ", which read different formats; choose with --gcc N"));
  }
  if (const char* option = asked.use_md5             ? "--use-md5"
                           : asked.compress_sections ? "--compress-all-sections"
                           : asked.split_layout      ? "--split-layout"
                           : asked.partial           ? "--gen-partial-profile"
                                                     : nullptr) {
    if (!IsGcov(to) && !asked.format) to = Format::kLlvmExtBinary;
    if (to != Format::kLlvmExtBinary)
      warnings.push_back(absl::StrCat(option, " is ignored: the output is ",
                                      FormatName(to), ", not extbinary"));
  }
  merged.profile.llvm.partial |= asked.partial && to == Format::kLlvmExtBinary;
  if (asked.drop_symbol_list) merged.profile.llvm.symbol_list = nullptr;
  AFDO_ASSIGN_OR_RETURN(std::vector<std::string> losses,
                        Convert(merged, to, job.options.jobs));
  std::ranges::move(losses, std::back_inserter(warnings));
  if (to == Format::kGcovLegacy) {
    warnings.emplace_back(
        "the output is in the legacy format, which GCC 7 and later will not "
        "read; name your compiler with --gcc N, or use --gcov_version 1, 2 or "
        "3");
  }
  return WriteOptions{to, job.options.jobs, asked.use_md5,
                      asked.compress_sections, asked.split_layout};
}

// The remedies would change counts that must stay exact for another compiler,
// or for the next round.
void WarnOfUnfitted(const Profile& profile, const ShapeOptions& options,
                    const WriteOptions& write, const MergeJob& job) {
  std::vector<std::string>& warnings = job.report.warnings;
  if (!options.gcc) {
    for (const ReleaseHazard& found :
         FindReleaseHazards(profile, write.format, write.jobs))
      warnings.push_back(absl::StrCat(
          found.consequence(),
          "; name your release with --gcc N to have that repaired"));
  }
  if (job.inputs.total && HasHugeCounts(profile, write.format, write.jobs)) {
    warnings.push_back(absl::StrCat(
        "the total has counts that are too large for the compiler, and stays "
        "exact; compile with a scaled copy: afdo_merge -o COPY ",
        job.request.output));
  }
}

absl::Status ShapeAsAsked(const MergeJob& job, const WriteOptions& write,
                          std::optional<int> builder, Profile& profile) {
  ShapeOptions options = job.request.shaping;
  if (!options.gcc && builder && FormatForGcc(*builder) == write.format)
    options.gcc = builder;
  options.compression = CompressionOfName(job.request.output);
  // The next round would be added at another scale.
  options.may_scale &= !job.inputs.total;
  job.report.compilers = options.gcc ? absl::StrCat("GCC ", *options.gcc)
                                     : CompilersThatRead(write.format);
  AFDO_ASSIGN_OR_RETURN(job.report.shaping, Shape(profile, options, write));
  std::ranges::copy(job.report.shaping.warnings,
                    std::back_inserter(job.report.warnings));
  if (options.fit) WarnOfUnfitted(profile, options, write, job);
  AFDO_RETURN_IF_ERROR(CheckGates(job));
  if (!std::ranges::all_of(profile.functions, HasOnlyZeros) ||
      job.request.allow_empty)
    return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat("the output would have no ",
                   profile.functions.empty() ? "functions" : "samples",
                   ", and a compiler may treat the whole program as cold; use "
                   "--allow-empty to write it anyway"));
}

}  // namespace

absl::Status MergeSampled(const MergeJob& job) {
  AFDO_ASSIGN_OR_RETURN(const FormatOptions asked, FormatAskedFor(job.request));
  AFDO_RETURN_IF_ERROR(CheckOriginalsStay(job));
  AFDO_RETURN_IF_ERROR(job.outputs.OpenFile());

  // Read each input, remap its symbols into one table, and merge it in.
  AFDO_ASSIGN_OR_RETURN(
      MergedProfile merged,
      MergeSources(job.inputs, job.options,
                   {asked.compiler, asked.assume_flow_sensitive}));

  // Make the sum what the format and its compiler need.
  AFDO_ASSIGN_OR_RETURN(const WriteOptions write, Prepare(job, asked, merged));
  const auto profile = std::make_shared<Profile>(std::move(merged.profile));
  job.report.profile = profile;
  AFDO_RETURN_IF_ERROR(ShapeAsAsked(job, write, merged.gcc(), *profile));

  // Summarize and write.
  job.report.output = {FormatName(write.format), profile->functions.size(),
                       job.options.describe_inputs ? SampleCount(*profile) : 0};
  return job.outputs.WriteFile(
      write.format != Format::kLlvmText, [&](ByteSink& sink) {
        AFDO_ASSIGN_OR_RETURN(const WriteReport written,
                              WriteProfile(*profile, write, sink));
        if (written.saturated)
          job.report.warnings.emplace_back(kSaturationWarning);
        return absl::OkStatus();
      });
}

}  // namespace afdo
