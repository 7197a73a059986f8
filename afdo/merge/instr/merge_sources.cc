#include "afdo/merge/instr/merge_sources.h"

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/profile_io.h"
#include "afdo/inputs/multipliers.h"
#include "afdo/inputs/weigh_inputs.h"

namespace afdo::instr {
namespace {

// Takes one input, for a sum or only to look at it.
class InputTarget : public Target {
 public:
  InputTarget() = default;
  InputTarget(Sum& sum, size_t index, Weight weight, bool fades)
      : sum_(&sum), index_(index), weight_(weight), fades_(fades) {}

  absl::Status Place(absl::Span<Record> records) override {
    if (sum_ != nullptr) return sum_->Place(index_, records);
    // Any places will do, and consecutive ones are the least work.
    const std::lock_guard lock(mutex_);
    for (Record& record : records) {
      Extent& counters = record.parts[kCounters];
      counters.first =
          std::exchange(next_, (next_ + counters.size) % INT32_MAX);
    }
    return absl::OkStatus();
  }

  void Add(absl::Span<const Cell> cells) override {
    WideCount samples = 0;
    for (const Cell& cell : cells)
      samples += cell.part == kCounters && !cell.marked ? cell.count : 0;
    if (sum_ != nullptr) sum_->Add(cells, weight_, fades_);
    const std::lock_guard lock(mutex_);
    samples_ += samples;
    only_zeros_ &= cells.empty();
  }

  // Reads the source to its last byte, and reports what it holds.
  absl::StatusOr<FileFacts> Read(Reader& reader, Source& source,
                                 InputReport& report) {
    AFDO_RETURN_IF_ERROR(source.Expect(Kind::kInstr));
    FileFacts facts;
    AFDO_RETURN_IF_ERROR(source.Read([&](Input& input) {
      AFDO_ASSIGN_OR_RETURN(facts, reader.Read(input, *source.format(), *this));
      return absl::OkStatus();
    }));
    if (sum_ != nullptr) AFDO_RETURN_IF_ERROR(sum_->AddFacts(index_, facts));
    report.format_name = VersionName(*source.format(), facts.version);
    report.functions = facts.records;
    report.only_zeros = only_zeros_;
    report.samples = samples_;
    report.size = source.size();
    report.sha256 = source.sha256();
    return facts;
  }

 private:
  Sum* sum_ = nullptr;
  size_t index_ = 0;
  Weight weight_;
  bool fades_ = false;
  std::mutex mutex_;
  uint32_t next_ = 0;
  WideCount samples_ = 0;
  bool only_zeros_ = true;
};

// A program that is killed leaves an empty file, which costs no counts.
void SkipIfEmpty(const Source& source, InputReport& report) {
  if (!report.used() || !source.is_empty()) return;
  report.left_out = NameOfInput(source.path()) + ": the file is empty";
  report.failed = true;
}

// The others are likely to be runs of the first raw file's program, so they
// wait for it to be understood, while all threads work on that.
absl::Status ForEachInput(InputSet& inputs, int jobs,
                          absl::FunctionRef<absl::Status(size_t)> visit) {
  const auto visit_unless_empty = [&](size_t i) {
    if (inputs.reports[i].used()) inputs.sources[i].IdentifyPipe();
    SkipIfEmpty(inputs.sources[i], inputs.reports[i]);
    return visit(i);
  };
  // A pipe's writer may be waiting for us to read another.
  const auto can_lead = [&](size_t i) {
    return inputs.reports[i].used() && !inputs.sources[i].is_pipe() &&
           inputs.sources[i].format() == Format::kInstrRaw;
  };
  const size_t count = inputs.sources.size();
  size_t leader = 0;
  while (leader < count && !can_lead(leader)) ++leader;
  if (leader < count) AFDO_RETURN_IF_ERROR(visit(leader));
  return TryParallelFor(count, jobs, [&](size_t i, int) {
    return i == leader ? absl::OkStatus() : visit_unless_empty(i);
  });
}

// Checks each input before any is added, and finds its samples.
absl::Status Survey(InputSet& inputs, const MergeOptions& options) {
  Names names;
  Reader reader(names, options.jobs);
  return ForEachInput(inputs, options.jobs, [&](size_t i) {
    Source& source = inputs.sources[i];
    InputReport& report = inputs.reports[i];
    if (!report.used()) return absl::OkStatus();
    absl::Status outcome;
    if (source.is_pipe()) outcome = source.Hold().status();
    if (outcome.ok())
      outcome = InputTarget().Read(reader, source, report).status();
    return LeaveOutIfFailed(outcome, options.failure_mode, report);
  });
}

// Returns whether the weights became whole multipliers.
absl::StatusOr<bool> Weigh(InputSet& inputs, const MergeOptions& options) {
  for (size_t i = 0; i < inputs.sources.size(); ++i)
    SkipIfEmpty(inputs.sources[i], inputs.reports[i]);
  const auto survey_if = [&](bool is_needed) {
    return is_needed ? Survey(inputs, options) : absl::OkStatus();
  };
  AFDO_RETURN_IF_ERROR(WeighInputs(
      options, inputs, [&] { return survey_if(options.needs_survey()); }));
  // A total must keep its scale, or each round would count for less.
  if (inputs.total) return false;
  return UseWholeMultipliers(
      inputs.reports, [&] { return survey_if(!options.needs_survey()); },
      "use simpler weights");
}

// A compiler takes a difference below zero for zero, but llvm-cov does not.
absl::Status CheckRounding(const Profile& profile, const InputSet& inputs) {
  const auto rounded =
      std::ranges::find_if(inputs.reports, [](const InputReport& input) {
        return input.used() && input.weight.fraction != 0;
      });
  if (rounded == inputs.reports.end() || profile.has(kIrLevel))
    return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      rounded->path, " has the weight ", rounded->weight.ToDouble(),
      ", but a running total of front-end counters cannot be rounded, since "
      "coverage subtracts them from each other; use whole weights, or an "
      "output that is not an input"));
}

}  // namespace

std::string VersionName(Format format, int version) {
  return version == 0 ? FormatName(format)
                      : absl::StrCat(FormatName(format), " version ", version);
}

absl::StatusOr<Merged> MergeSources(InputSet& inputs,
                                    const MergeOptions& options,
                                    const NameFilter& is_wanted) {
  Merged merged;
  AFDO_ASSIGN_OR_RETURN(merged.multiplied, Weigh(inputs, options));
  std::vector<std::string> names;
  names.reserve(inputs.sources.size());
  for (const Source& source : inputs.sources)
    names.push_back(NameOfInput(source.path()));
  Sum sum(*merged.profile, std::move(names));
  std::optional<Reader> reader(std::in_place, merged.profile->names,
                               options.jobs);
  const std::optional<size_t> fading = inputs.fading_total();
  const auto add = [&](size_t i) {
    Source& source = inputs.sources[i];
    if (InputReport& report = inputs.reports[i]; report.used()) {
      InputTarget target(sum, i, report.weight, i == fading);
      AFDO_ASSIGN_OR_RETURN(const FileFacts facts,
                            target.Read(*reader, source, report));
      if (i == inputs.total && source.format() == Format::kInstrIndexed)
        merged.total_version = facts.version;
    }
    source.Release();
    options.on_input_done(i);
    return absl::OkStatus();
  };
  AFDO_RETURN_IF_ERROR(ForEachInput(inputs, options.jobs, [&](size_t i) {
    return i == fading ? absl::OkStatus() : add(i);
  }));
  if (fading) AFDO_RETURN_IF_ERROR(add(*fading));
  reader.reset();
  AFDO_RETURN_IF_ERROR(CheckRounding(*merged.profile, inputs));
  AFDO_ASSIGN_OR_RETURN(merged.losses, std::move(sum).Finish(is_wanted));
  return merged;
}

absl::StatusOr<Merged> ReadProfile(Source& source, int jobs,
                                   InputReport& report) {
  Merged merged;
  Sum sum(*merged.profile, {NameOfInput(source.path())});
  Reader reader(merged.profile->names, jobs);
  AFDO_RETURN_IF_ERROR(InputTarget(sum, 0, Weight(), false)
                           .Read(reader, source, report)
                           .status());
  AFDO_ASSIGN_OR_RETURN(
      merged.losses,
      std::move(sum).Finish([](absl::string_view) { return true; }));
  return merged;
}

}  // namespace afdo::instr
