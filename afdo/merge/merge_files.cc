#include "afdo/merge/merge_files.h"

#include <algorithm>
#include <mutex>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/profile_io.h"
#include "afdo/inputs/weigh_inputs.h"
#include "afdo/merge/choose_format.h"
#include "afdo/merge/recording_sum.h"
#include "gcov_model/canonicalize.h"

namespace afdo {
namespace {

using Observe = absl::FunctionRef<void(const Function&)>;

// Reports what `read` sees in a source, whose pieces may come on several
// threads.
absl::Status Describe(const Source& source, bool count_samples,
                      InputReport& report,
                      absl::FunctionRef<absl::Status(Observe)> read) {
  std::mutex mutex;
  uint64_t functions = 0;
  WideCount samples = 0;
  bool only_zeros = true;
  AFDO_RETURN_IF_ERROR(read([&](const Function& function) {
    const WideCount more = count_samples ? SampleCount(function) : 0;
    const std::lock_guard lock(mutex);
    functions += !function.is_later_part;
    samples += more;
    only_zeros = only_zeros && HasOnlyZeros(function);
  }));
  report.format_name = FormatName(*source.format());
  report.functions = functions;
  report.only_zeros = only_zeros;
  if (count_samples) report.samples = samples;
  report.size = source.size();
  report.sha256 = source.sha256();
  return absl::OkStatus();
}

// Checks an input to its last byte.
absl::Status Survey(Source& source, const MergeOptions& options,
                    InputReport& report) {
  if (source.is_pipe()) AFDO_RETURN_IF_ERROR(source.Hold().status());
  return Describe(source, options.normalize || options.describe_inputs, report,
                  [&](Observe observe) {
                    FileInfo info;
                    const auto add = [&](Function& function) {
                      observe(function);
                      return absl::OkStatus();
                    };
                    return source.ReadFunctions(
                        {nullptr, info, add, false, options.jobs, true});
                  });
}

// No profile says what its counts stand for. A running total is taken to be
// made of recordings like these.
void WarnOfUnits(const InputSet& inputs, std::vector<std::string>& warnings) {
  const InputReport* recording = nullptr;
  const InputReport* profile = nullptr;
  for (size_t i = 0; i < inputs.reports.size(); ++i) {
    const InputReport& input = inputs.reports[i];
    if (input.used() && i != inputs.total)
      (input.recording ? recording : profile) = &input;
  }
  if (recording == nullptr || profile == nullptr) return;
  warnings.push_back(absl::StrCat(
      profile->path, " may count in other units than the recording ",
      recording->path,
      "; unless afdo_merge made it from recordings of the same event, give "
      "each a share with --normalize"));
}

}  // namespace

absl::StatusOr<MergedProfile> MergeSources(InputSet& inputs,
                                           const MergeOptions& options,
                                           const SumOptions& sum_options) {
  std::vector<InputReport>& reports = inputs.reports;
  RecordingSum recordings(options, reports);
  AFDO_RETURN_IF_ERROR(recordings.Open());
  const auto survey = [&](size_t i) {
    Source& source = inputs.sources[i];
    AFDO_RETURN_IF_ERROR(source.Expect(Kind::kSampled));
    return source.is_recording() ? recordings.Survey(i, source)
                                 : Survey(source, options, reports[i]);
  };
  AFDO_RETURN_IF_ERROR(WeighInputs(options, inputs, [&] {
    if (!options.needs_survey()) return absl::OkStatus();
    AFDO_RETURN_IF_ERROR(
        TryParallelFor(reports.size(), options.jobs, [&](size_t i, int) {
          if (!reports[i].used()) return absl::OkStatus();
          return LeaveOutIfFailed(survey(i), options.failure_mode, reports[i]);
        }));
    recordings.EndSurvey();
    return absl::OkStatus();
  }));

  MergedProfile merged;
  SampledSum sum(merged.profile, reports.size(), sum_options, options.jobs);
  const auto add_input = [&](size_t i, bool fades) {
    if (reports[i].used()) inputs.sources[i].IdentifyPipe();
    if (reports[i].used() && inputs.sources[i].is_recording()) {
      AFDO_RETURN_IF_ERROR(recordings.Add(i, inputs.sources[i]));
    } else if (reports[i].used()) {
      const bool count = options.describe_inputs && !options.needs_survey();
      const auto add = [&](Observe observe) {
        return sum.Add(i, inputs.sources[i], reports[i].weight, fades, observe);
      };
      AFDO_RETURN_IF_ERROR(Describe(inputs.sources[i], count, reports[i], add));
    }
    inputs.sources[i].Release();
    options.on_input_done(i);
    return absl::OkStatus();
  };
  const std::optional<size_t> fading = inputs.fading_total();
  AFDO_RETURN_IF_ERROR(
      TryParallelFor(reports.size(), options.jobs, [&](size_t i, int) {
        return i == fading ? absl::OkStatus() : add_input(i, false);
      }));
  AFDO_ASSIGN_OR_RETURN(const std::set<Producer> producers,
                        recordings.Finish(sum, merged.warnings));
  if (fading) AFDO_RETURN_IF_ERROR(add_input(*fading, true));
  AFDO_ASSIGN_OR_RETURN(std::vector<std::string> warnings,
                        std::move(sum).Finish());
  std::ranges::move(warnings, std::back_inserter(merged.warnings));
  if (!options.normalize) WarnOfUnits(inputs, merged.warnings);
  ChooseFormat(inputs, producers, merged);
  return merged;
}

absl::StatusOr<MergedProfile> MergeFiles(const std::vector<MergeInput>& inputs,
                                         const MergeOptions& options,
                                         const SumOptions& sum_options) {
  AFDO_ASSIGN_OR_RETURN(InputSet found,
                        FindInputs(inputs, options, Kind::kSampled));
  return MergeSources(found, options, sum_options);
}

absl::StatusOr<MergedProfile> ReadProfile(const std::string& path, int jobs) {
  AFDO_ASSIGN_OR_RETURN(MergedProfile merged,
                        MergeFiles({{.path = path}}, {.jobs = jobs}));
  Canonicalize(merged.profile, jobs);
  return merged;
}

}  // namespace afdo
