#include "afdo/symbolize/symbolize.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "absl/strings/str_format.h"
#include "afdo/base/printable.h"
#include "afdo/base/status_macros.h"
#include "afdo/symbolize/executions.h"
#include "afdo/symbolize/positions.h"

namespace afdo {
namespace {

// Less than this share of the samples is not worth a warning.
constexpr double kNotable = 0.05;

uint64_t FirstTime(const AddressCounts& counts, const Routine& routine) {
  uint64_t time = 0;
  for (const AddressRange& part : routine.ranges) {
    for (const auto& [address, sum] : counts.AddressesIn(part.begin, part.end))
      time = SmallestNonZero(time, sum.first_time);
  }
  return time;
}

void WarnIfFewSamples(const Program& program, const AddressCounts& counts,
                      const Coverage& coverage,
                      std::vector<std::string>& warnings) {
  constexpr Count kFewestSamples = 1000;
  constexpr double kMostLone = 0.1;
  WideCount samples = 0;
  for (const auto& [address, sum] : counts.addresses) samples += sum.samples;
  if (samples >= kFewestSamples && coverage.lone <= kMostLone) return;
  warnings.push_back(absl::StrFormat(
      "%s: too few samples to trust (%s), so code that matters may look cold; "
      "record for longer, or more often with -F",
      program.path(), Grouped(samples)));
}

// How many instructions ran.
struct Runs {
  WideCount all = 0;
  std::map<Producer, WideCount> described;
};

// Threads would wait for each other at one table of symbols.
Runs AddFunctions(const AddressCounts& counts, CodeSet& codes,
                  bool flow_sensitive, std::vector<Profile>& parts) {
  std::vector<PositionFinder> finders;
  finders.reserve(parts.size());
  for (Profile& part : parts)
    finders.emplace_back(codes, finders.size(), flow_sensitive, part.symbols);
  std::vector<std::pair<WideCount, bool>> outcomes(codes.size());
  ParallelFor(codes.size(), codes.jobs(), [&](size_t i, int worker) {
    const Code& code = codes[i];
    std::optional<Function> function = finders[worker].FunctionOf(code);
    outcomes[i] = {
        std::accumulate(code.counts.begin(), code.counts.end(), WideCount{0}),
        function && !HasOnlyZeros(*function)};
    if (!outcomes[i].second) return;
    if (codes.info().ProducerOf(*code.routine).compiler == Compiler::kGcc)
      function->timestamp = FirstTime(counts, *code.routine);
    parts[worker].functions.push_back(*std::move(function));
  });
  Runs runs;
  for (size_t i = 0; i < codes.size(); ++i) {
    const auto [count, is_described] = outcomes[i];
    runs.all += count;
    if (is_described)
      runs.described[codes.info().ProducerOf(*codes[i].routine)] += count;
  }
  return runs;
}

void WarnOfOtherCode(const Program& program, const Runs& runs,
                     const Coverage& coverage, Symbolized& result) {
  WideCount described = 0;
  for (const auto& [producer, count] : runs.described) {
    described += count;
    if (producer == result.producer || Share(count, runs.all) < kNotable)
      continue;
    result.warnings.push_back(absl::StrFormat(
        "%s is taken as built by %s, but %.0f%% of what ran was built by %s",
        program.path(), result.producer.Name(), 100 * Share(count, runs.all),
        producer.Name()));
  }
  const double lost = 1 - (1 - coverage.undescribed) *
                              (1 - Share(runs.all - described, runs.all));
  if (lost < kNotable) return;
  result.warnings.push_back(absl::StrFormat(
      "%s: %.0f%% of its samples are in code with no debug information from a "
      "compiler; if that code is yours, %s",
      program.path(), 100 * lost, kHowToBuild));
}

}  // namespace

absl::StatusOr<Symbolized> Symbolize(const Program& program,
                                     const AddressCounts& counts,
                                     bool has_branch_stacks, int jobs) {
  AFDO_ASSIGN_OR_RETURN(const std::unique_ptr<DebugInfo> info,
                        DebugInfo::Open(program, jobs));
  CodeSet codes(*info, jobs);
  const Coverage coverage =
      (has_branch_stacks ? CountExecutions : EstimateExecutions)(counts, codes);

  Symbolized result = {std::vector<Profile>(jobs)};
  const bool flow_sensitive =
      program.AddressOfSymbol("__llvm_fs_discriminator__").has_value();
  const Runs runs = AddFunctions(counts, codes, flow_sensitive, result.parts);
  AFDO_RETURN_IF_ERROR(info->status());
  if (runs.described.empty()) {
    return absl::NotFoundError(absl::StrCat(
        program.path(),
        ": its debug information describes no function that was sampled; ",
        kHowToBuild));
  }
  result.producer =
      std::ranges::max_element(runs.described, {}, [](auto entry) {
        return entry.second;
      })->first;
  for (Profile& part : result.parts) {
    part.compiler = result.producer.compiler;
    part.llvm.flow_sensitive_discriminators =
        flow_sensitive && part.compiler == Compiler::kLlvm;
  }
  WarnOfOtherCode(program, runs, coverage, result);
  if (!has_branch_stacks)
    WarnIfFewSamples(program, counts, coverage, result.warnings);
  return result;
}

}  // namespace afdo
