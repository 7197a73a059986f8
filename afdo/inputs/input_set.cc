#include "afdo/inputs/input_set.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/profile_io.h"
#include "afdo/inputs/directory_inputs.h"
#include "afdo/io/path.h"

namespace afdo {
namespace {

// Of several kinds the last is taken, so that the error does not depend on the
// order. A pipe is only waited for if nothing else tells.
absl::StatusOr<Kind> KindOfInputs(InputSet& inputs, FailureMode mode) {
  std::optional<Kind> kind;
  std::optional<Kind> unused;
  for (size_t i = 0; i < inputs.sources.size(); ++i) {
    std::optional<Kind>& seen = inputs.reports[i].used() ? kind : unused;
    seen = std::max(seen, inputs.sources[i].kind());
  }
  for (size_t i = 0; !kind && i < inputs.sources.size(); ++i) {
    if (!inputs.reports[i].used()) continue;
    inputs.sources[i].IdentifyPipe();
    if (mode == FailureMode::kAny)
      AFDO_RETURN_IF_ERROR(inputs.sources[i].fault());
    kind = inputs.sources[i].kind();
  }
  return kind.value_or(unused.value_or(Kind::kSampled));
}

}  // namespace

absl::Status InputSet::CheckOneKind() {
  for (size_t i = 0; i < sources.size(); ++i) {
    Source& source = sources[i];
    const bool holds_none = source.is_directory() && !FactsOf(kind).has_trees;
    if (source.fault().ok() &&
        ((source.kind() && !reports[i].weight.is_zero()) || holds_none))
      AFDO_RETURN_IF_ERROR(source.Expect(kind));
  }
  return absl::OkStatus();
}

absl::StatusOr<InputSet> FindInputs(const std::vector<MergeInput>& arguments,
                                    const MergeOptions& options,
                                    std::optional<Kind> kind,
                                    const std::string& output) {
  InputSet inputs;
  inputs.context->digests = options.describe_inputs;
  inputs.context->output = output;
  std::vector<Expansion> found(arguments.size());
  // A look at a few files is over before a thread has started.
  int jobs = JobsForSize(arguments.size() * kSignatureSize, options.jobs);
  if (jobs == 1 &&
      std::ranges::any_of(arguments, IsDirectory, &MergeInput::path))
    jobs = options.jobs;
  ParallelFor(found.size(), jobs, [&](size_t i, int) {
    // The shell opens `<total` before we have the lock.
    const std::string& path = arguments[i].path;
    found[i] = ExpandArgument(IsReplacedFile(path, output) ? output : path,
                              *inputs.context, options);
  });
  const std::optional<FileIdentity> output_file = IdentityOf(output);
  for (size_t i = 0; i < found.size(); ++i) {
    const MergeInput& argument = arguments[i];
    std::ranges::move(found[i].ignored, std::back_inserter(inputs.ignored));
    for (Source& source : std::exchange(found[i].sources, {})) {
      if (!source.identity() && options.failure_mode == FailureMode::kAny) {
        return absl::Status(source.fault().code(),
                            absl::StrCat(argument.listed_at,
                                         argument.listed_at.empty() ? "" : ": ",
                                         source.fault().message()));
      }
      if (output_file && source.identity() == output_file &&
          !argument.weight.is_zero())
        inputs.total = inputs.sources.size();
      const bool itself =
          source.path() == argument.path || source.path() == output;
      InputReport& report = inputs.reports.emplace_back(
          InputReport{source.path(), argument.weight, itself ? 0 : i + 1});
      // It is never read, so this is its only check.
      if (argument.weight.is_zero() && !source.identity())
        AFDO_RETURN_IF_ERROR(
            LeaveOutIfFailed(source.fault(), options.failure_mode, report));
      inputs.sources.push_back(std::move(source));
    }
  }
  std::ranges::sort(inputs.ignored);
  inputs.ignored.erase(
      std::unique(inputs.ignored.begin(), inputs.ignored.end()),
      inputs.ignored.end());
  AFDO_ASSIGN_OR_RETURN(
      inputs.kind, kind ? *kind : KindOfInputs(inputs, options.failure_mode));
  AFDO_RETURN_IF_ERROR(inputs.CheckOneKind());
  return inputs;
}

absl::Status LeaveOutIfFailed(const absl::Status& outcome, FailureMode mode,
                              InputReport& input) {
  if (outcome.ok() || mode == FailureMode::kAny) return outcome;
  input.left_out = std::string(outcome.message());
  input.failed = true;
  return absl::OkStatus();
}

}  // namespace afdo
