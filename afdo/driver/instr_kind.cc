#include <algorithm>

#include "absl/strings/str_cat.h"
#include "afdo/base/printable.h"
#include "afdo/base/status_macros.h"
#include "afdo/driver/kinds.h"
#include "afdo/formats/instr/writer.h"
#include "afdo/merge/instr/merge_sources.h"
#include "afdo/transform/instr_filter.h"
#include "afdo/transform/instr_version.h"
#include "afdo/transform/rename_records.h"
#include "gcov_model/instr/versions.h"

namespace afdo {
namespace {

// As for llvm-profdata, each of LLVM's binary encodings stands for indexed.
absl::StatusOr<Format> FormatAskedFor(const FormatOptions& asked) {
  const Format format = asked.format.value_or(Format::kInstrIndexed);
  if (asked.compiler == Compiler::kGcc || IsGcov(format)) {
    return absl::InvalidArgumentError(
        "LLVM instrumentation profiles cannot be converted for GCC");
  }
  const bool is_text =
      format == Format::kLlvmText || format == Format::kInstrText;
  if (is_text && asked.llvm)
    return absl::InvalidArgumentError(
        "--llvm chooses an indexed version, and has no meaning for text");
  if (asked.llvm.value_or(instr::kOldestLlvm) < instr::kOldestLlvm)
    return absl::InvalidArgumentError(
        absl::StrCat("LLVM ", *asked.llvm, " is not known"));
  return is_text ? Format::kInstrText : Format::kInstrIndexed;
}

void ReportLosses(const instr::Merged& merged, MergeReport& report) {
  const instr::Losses& losses = merged.losses;
  if (losses.saturated) report.warnings.emplace_back(kSaturationWarning);
  if (losses.traces) {
    report.warnings.emplace_back(
        "temporal traces were dropped, and their counters kept; llvm-profdata "
        "order needs its own merge");
  }
  if (losses.cut_sites != 0) {
    report.notes.push_back(absl::StrCat(
        "Kept the ", instr::kMaxValuesAtSite, " most frequent values at ",
        Plural(losses.cut_sites, "site"), ", which is all that a file holds"));
  }
  if (merged.multiplied) {
    report.notes.emplace_back(
        "The weights became whole multipliers in the same ratios, so that no "
        "count was rounded");
  }
}

absl::Status CheckNotEmpty(const instr::Profile& profile) {
  if (!std::ranges::all_of(profile.records, [&](const instr::Record& record) {
        return instr::NeverRan(profile, record);
      }))
    return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat(
      "the output would have no ",
      profile.records.empty() ? "functions" : "counts",
      ", as if the program never ran; use --allow-empty to write it anyway"));
}

// Returns the version, or 0 for text.
absl::StatusOr<int> Prepare(const MergeJob& job, Format format,
                            instr::Merged& merged) {
  MergeReport& report = job.report;
  if (format == Format::kInstrText) {
    if (merged.profile->has(instr::kEntriesOnly)) {
      report.warnings.emplace_back(
          "text cannot say that only function entries were counted, so do not "
          "make a profile for a compiler from it");
    }
    return 0;
  }
  AFDO_ASSIGN_OR_RETURN(
      instr::VersionChoice choice,
      instr::FitToVersion(*merged.profile, job.request.format.llvm,
                          merged.total_version));
  std::ranges::move(choice.warnings, std::back_inserter(report.warnings));
  std::ranges::move(choice.notes, std::back_inserter(report.notes));
  return choice.version;
}

}  // namespace

absl::Status MergeInstr(const MergeJob& job) {
  const MergeRequest& request = job.request;
  AFDO_ASSIGN_OR_RETURN(const Format format, FormatAskedFor(request.format));
  AFDO_RETURN_IF_ERROR(job.outputs.OpenFile());

  AFDO_ASSIGN_OR_RETURN(
      instr::Merged merged,
      instr::MergeSources(job.inputs, job.options, [&](absl::string_view name) {
        return instr::IsWanted(request.shaping,
                               instr::NewName(request.shaping, name));
      }));
  ShapeReport& shaping = job.report.shaping;
  AFDO_RETURN_IF_ERROR(instr::RenameRecords(merged, request.shaping, shaping));
  std::ranges::copy(shaping.warnings, std::back_inserter(job.report.warnings));
  ReportLosses(merged, job.report);

  instr::Profile& profile = *merged.profile;
  // Before the filters, which may drop the hashes that tell.
  AFDO_ASSIGN_OR_RETURN(const int version, Prepare(job, format, merged));
  std::ranges::move(
      instr::FilterRecords(profile, request.shaping, request.format.sparse,
                           job.options.jobs),
      std::back_inserter(shaping.steps));
  AFDO_RETURN_IF_ERROR(CheckGates(job));
  if (!request.allow_empty) AFDO_RETURN_IF_ERROR(CheckNotEmpty(profile));

  job.report.output = {
      instr::VersionName(format, version), profile.records.size(),
      job.options.describe_inputs ? instr::TotalCount(profile) : 0};
  const bool is_indexed = format == Format::kInstrIndexed;
  return job.outputs.WriteFile(is_indexed, [&](ByteSink& sink) {
    return is_indexed
               ? instr::WriteIndexed(profile, version, job.options.jobs, sink)
               : instr::WriteText(profile, sink, job.options.jobs);
  });
}

}  // namespace afdo
