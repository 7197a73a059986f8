#include "afdo/inputs/input_set.h"

#include <algorithm>
#include <array>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/io/compression.h"
#include "afdo/io/directory.h"

namespace afdo {
namespace {

bool IsProfileName(absl::string_view name) {
  constexpr std::array kExtensions = {".gcov", ".afdo", ".fda", ".prof",
                                      ".profdata"};
  if (CompressionOfName(name) != Compression::kNone)
    name = name.substr(0, name.rfind('.'));
  return std::ranges::any_of(kExtensions, [&](const char* end) {
    return absl::EndsWithIgnoreCase(name, end);
  });
}

// The argument itself, the profiles under it, or for a tree both.
std::vector<Source> SourcesOf(const std::string& path, SourceContext& context,
                              int jobs) {
  std::vector<std::string> files;
  Source argument = Source::Of(path, context, &files);
  std::erase_if(files, std::not_fn(IsProfileName));
  std::vector<Source> sources(files.size());
  ParallelFor(files.size(), jobs, [&](size_t i, int) {
    sources[i] = Source::Of(JoinPath(path, files[i]), context);
  });
  const std::optional<FileIdentity> output =
      files.empty() ? std::nullopt : IdentityOf(context.output);
  // In a tree, the reports of gcov have such names too.
  std::erase_if(sources, [&](const Source& source) {
    return (output && source.identity() == output) ||
           (argument.kind() && !source.kind());
  });
  if (argument.kind() || sources.empty())
    sources.push_back(std::move(argument));
  return sources;
}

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
    if ((source.kind() && !reports[i].weight.is_zero()) ||
        (source.is_directory() && !FactsOf(kind).has_trees))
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
  std::vector<std::vector<Source>> found(arguments.size());
  ParallelFor(found.size(), options.jobs, [&](size_t i, int) {
    found[i] = SourcesOf(arguments[i].path, *inputs.context, options.jobs);
  });
  for (size_t i = 0; i < found.size(); ++i) {
    const MergeInput& argument = arguments[i];
    for (Source& source : std::exchange(found[i], {})) {
      if (!source.identity() && options.failure_mode == FailureMode::kAny) {
        return absl::Status(source.fault().code(),
                            absl::StrCat(argument.listed_at,
                                         argument.listed_at.empty() ? "" : ": ",
                                         source.fault().message()));
      }
      inputs.reports.push_back({source.path(), argument.weight,
                                source.path() == argument.path ? 0 : i + 1});
      inputs.sources.push_back(std::move(source));
    }
  }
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
