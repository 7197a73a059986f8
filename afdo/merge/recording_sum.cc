#include "afdo/merge/recording_sum.h"

#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "afdo/base/printable.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/profile_io.h"

namespace afdo {
namespace {

// It is in proportion to the samples of the profile that the hits make.
Count SizeOf(const Hits& hits, bool has_branch_stacks) {
  WideCount size = 0;
  if (has_branch_stacks) {
    for (const auto& [range, count] : hits.ranges) {
      if (range.second != kElsewhere && range.second >= range.first)
        size += SaturatingMultiply(count, range.second - range.first + 1);
    }
  } else {
    for (const auto& [address, samples] : hits.addresses)
      size += samples.period;
  }
  return Saturate(size);
}

std::string DescribeSamples(const InputReport& input) {
  return absl::StrCat(
      input.path, " has ",
      input.recording->has_branch_stacks ? "branch stacks" : "plain samples",
      input.recording->event.empty() ? "" : " of ", input.recording->event);
}

}  // namespace

// Text does not name its event.
absl::Status CheckAlike(absl::Span<const InputReport> inputs,
                        absl::string_view advice) {
  const InputReport* first = nullptr;
  for (const InputReport& input : inputs) {
    if (!input.used() || !input.recording || input.recording->programs.empty())
      continue;
    if (first == nullptr) first = &input;
    const RecordingFacts& one = *first->recording;
    const RecordingFacts& other = *input.recording;
    if (one.has_branch_stacks != other.has_branch_stacks ||
        (one.event != other.event && !one.event.empty() &&
         !other.event.empty())) {
      return absl::FailedPreconditionError(
          absl::StrCat(DescribeSamples(*first), " and ", DescribeSamples(input),
                       ", which count in different units; ", advice));
    }
    if (one.event.empty()) first = &input;
  }
  return absl::OkStatus();
}

absl::Status RecordingSum::Open() {
  AFDO_ASSIGN_OR_RETURN(programs_,
                        ProgramSet::Of(options_.recordings.programs));
  return absl::OkStatus();
}

absl::StatusOr<Attribution> RecordingSum::Read(size_t index, Source& source) {
  if (inputs_[index].held) return *std::exchange(inputs_[index].held, {});
  Recording recording;
  AFDO_RETURN_IF_ERROR(WithThreadPool(options_.jobs, [&] {
    AFDO_ASSIGN_OR_RETURN(recording,
                          source.ReadRecording(options_.recordings.choice));
    return absl::OkStatus();
  }));
  const auto named = [&](const absl::Status& cause) {
    return absl::Status(cause.code(), absl::StrCat(NameOfInput(source.path()),
                                                   ": ", cause.message()));
  };
  absl::StatusOr<Attribution> found = programs_->Attribute(recording);
  if (!found.ok()) return named(found.status());
  if (!found->absence.ok()) {
    if (!options_.recordings.allow_absence) return named(found->absence);
    found->warnings.emplace_back(named(found->absence).message());
  }
  InputReport& report = reports_[index];
  report.format_name = FormatName(*source.format());
  report.size = source.size();
  report.sha256 = source.sha256();
  report.recording = {recording};
  std::set<std::string> programs;
  for (const Attribution::Part& part : found->parts) {
    report.recording->samples_in_programs += part.samples;
    programs.insert(part.program->path());
  }
  report.recording->programs.assign(programs.begin(), programs.end());
  return found;
}

void RecordingSum::AddParts(size_t index, const Attribution& attribution,
                            Weight weight) {
  const RecordingFacts& facts = *reports_[index].recording;
  inputs_[index].sizes.clear();
  for (const Attribution::Part& part : attribution.parts) {
    const std::string& path = part.program->path();
    const absl::string_view build_id = part.program->code().build_id();
    const GroupKey key = {std::string(build_id), build_id.empty() ? path : "",
                          facts.event, facts.has_branch_stacks};
    const Count size = SizeOf(part.hits, facts.has_branch_stacks);
    if (size == 0) continue;
    inputs_[index].sizes[key] += size;
    const std::lock_guard lock(mutex_);
    Group& group = groups_[key];
    if (group.program == nullptr || path < group.program->path())
      group.program = part.program;
    group.sum.Add(part.hits, weight);
    group.size += Weighted(size, weight);
  }
}

absl::Status RecordingSum::Survey(size_t index, Source& source) {
  AFDO_ASSIGN_OR_RETURN(Attribution attribution, Read(index, source));
  if (options_.normalize) AddParts(index, attribution, Weight());
  if (source.is_pipe()) inputs_[index].held = std::move(attribution);
  return absl::OkStatus();
}

absl::StatusOr<Symbolized> RecordingSum::Take(const GroupKey& key,
                                              Group& group) {
  const Amount size = std::exchange(group.size, 0);
  AFDO_ASSIGN_OR_RETURN(
      Symbolized result,
      Symbolize(*group.program, std::exchange(group.sum, {}).Finish(),
                key.has_branch_stacks, options_.jobs));
  WideCount samples = 0;
  group.functions = 0;
  for (const Profile& part : result.parts) {
    group.functions += part.functions.size();
    samples += SampleCount(part);
  }
  group.samples = static_cast<double>(samples) / ToDouble(size);
  return result;
}

void RecordingSum::Describe() {
  for (size_t i = 0; i < inputs_.size(); ++i) {
    InputReport& report = reports_[i];
    if (!report.recording) continue;
    double samples = 0;
    report.functions = 0;
    for (const auto& [key, size] : inputs_[i].sizes) {
      samples += static_cast<double>(size) * groups_[key].samples;
      report.functions += groups_[key].functions;
    }
    report.samples = static_cast<WideCount>(std::round(samples));
  }
}

void RecordingSum::EndSurvey() {
  // Finish() meets the same errors, unless the inputs are left out.
  for (auto& [key, group] : groups_) Take(key, group).IgnoreError();
  Describe();
}

absl::Status RecordingSum::Add(size_t index, Source& source) {
  AFDO_ASSIGN_OR_RETURN(const Attribution attribution, Read(index, source));
  const InputReport& report = reports_[index];
  AddParts(index, attribution, report.weight);
  const RecordingFacts& facts = *report.recording;
  const std::lock_guard lock(mutex_);
  warnings_.insert(attribution.warnings.begin(), attribution.warnings.end());
  if (facts.is_unfinished)
    warnings_.insert(report.path +
                     " was not finished, as when perf is killed; read it as "
                     "far as it is whole");
  if (const double lost = Share(facts.lost_samples,
                                WideCount{facts.samples} + facts.lost_samples);
      lost >= 0.01) {
    warnings_.insert(absl::StrFormat(
        "%s lost %.0f%% of its samples; record with a lower -F or a larger -m",
        report.path, 100 * lost));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::set<Producer>> RecordingSum::Finish(
    SampledSum& sum, std::vector<std::string>& warnings) {
  if (!options_.normalize)
    AFDO_RETURN_IF_ERROR(
        CheckAlike(reports_, "give each a share with --normalize"));
  std::set<Producer> producers;
  absl::Status emptiness;
  for (auto& [key, group] : groups_) {
    if (group.size == 0) continue;
    const double surveyed = group.samples;
    absl::StatusOr<Symbolized> taken = Take(key, group);
    if (absl::IsNotFound(taken.status())) {
      emptiness.Update(taken.status());
      warnings_.emplace(taken.status().message());
      continue;
    }
    AFDO_ASSIGN_OR_RETURN(const Symbolized term, std::move(taken));
    // The shares were worked out from what the survey found.
    AFDO_ASSIGN_OR_RETURN(const Weight weight,
                          Weight::FromDouble(surveyed == 0 || group.samples == 0
                                                 ? 1
                                                 : surveyed / group.samples));
    for (const Profile& part : term.parts)
      AFDO_RETURN_IF_ERROR(sum.Append(group.program->path(), part, weight));
    producers.insert(term.producer);
    warnings_.insert(term.warnings.begin(), term.warnings.end());
  }
  // One library among others may have been hit only in its assembly code.
  if (producers.empty()) AFDO_RETURN_IF_ERROR(emptiness);
  if (!options_.normalize) Describe();
  warnings.insert(warnings.end(), warnings_.begin(), warnings_.end());
  return producers;
}

}  // namespace afdo
