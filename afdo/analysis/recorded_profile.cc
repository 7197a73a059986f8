#include "afdo/analysis/recorded_profile.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "afdo/analysis/kinds.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/profile_io.h"
#include "afdo/inputs/input_set.h"
#include "afdo/merge/choose_format.h"
#include "afdo/merge/recording_sum.h"
#include "afdo/transform/convert.h"
#include "afdo/transform/shape.h"

namespace afdo {
namespace {

// The sum of `recordings`, fitted to the newest compiler that built a program.
absl::StatusOr<LoadedProfile> ProfileOf(RecordingSum& recordings, int jobs) {
  MergedProfile merged;
  SampledSum sum(merged.profile, 0, {}, jobs);
  AFDO_ASSIGN_OR_RETURN(const std::set<Producer> producers,
                        recordings.Finish(sum, merged.warnings));
  // Unlike a merge, there is no output to convert for.
  if (!producers.empty() &&
      std::ranges::any_of(producers, [&](const Producer& producer) {
        return producer.compiler != producers.begin()->compiler;
      })) {
    return absl::FailedPreconditionError(
        "the recorded programs were built by both GCC and Clang; take those of "
        "each compiler apart, or first make one profile of them with "
        "afdo_merge");
  }
  AFDO_RETURN_IF_ERROR(std::move(sum).Finish().status());
  ChooseFormat({}, producers, merged);
  const Format format = merged.format.value_or(Format::kLlvmExtBinary);
  AFDO_RETURN_IF_ERROR(Convert(merged, format, jobs).status());
  AFDO_RETURN_IF_ERROR(
      Shape(merged.profile, {.gcc = merged.gcc()}, {format, jobs}).status());
  LoadedProfile loaded;
  loaded.profile = std::move(merged.profile);
  loaded.warnings = std::move(merged.warnings);
  loaded.info = {format, loaded.profile.llvm};
  loaded.is_recording = true;
  loaded.compilers = absl::StrCat(CompilersThatRead(format), ", once merged");
  loaded.lacks_files = LacksFiles(loaded.profile);
  return loaded;
}

}  // namespace

absl::StatusOr<RecordingLoader> RecordingLoader::For(
    const RecordingOptions& options) {
  RecordingLoader loader;
  loader.options_ = options;
  AFDO_ASSIGN_OR_RETURN(loader.programs_, ProgramSet::Of(options.programs));
  return loader;
}

absl::Status RecordingLoader::CheckUnits(
    absl::Span<const InputReport> reports) {
  return CheckAlike(reports, "compare those of each sort apart");
}

absl::StatusOr<LoadedProfile> RecordingLoader::Load(
    absl::Span<const Input> inputs, FailureMode failure_mode, int jobs) const {
  const MergeOptions options = {.jobs = jobs, .recordings = options_};
  std::vector<InputReport> reports;
  reports.reserve(inputs.size());
  for (const Input& input : inputs) reports.push_back(*input.report);
  RecordingSum recordings(options, reports);
  recordings.Use(programs_);
  AFDO_RETURN_IF_ERROR(TryParallelFor(inputs.size(), jobs, [&](size_t i, int) {
    return LeaveOutIfFailed(recordings.Add(i, *inputs[i].source), failure_mode,
                            reports[i]);
  }));
  for (size_t i = 0; i < inputs.size(); ++i) *inputs[i].report = reports[i];
  const auto first = std::ranges::find_if(reports, &InputReport::used);
  if (first == reports.end())
    return absl::InvalidArgumentError("no recording is left to compare");
  AFDO_RETURN_IF_ERROR(CheckUnits(reports));
  AFDO_ASSIGN_OR_RETURN(LoadedProfile loaded, ProfileOf(recordings, jobs));
  loaded.path = first->path;
  loaded.format_name = first->format_name;
  return loaded;
}

}  // namespace afdo
