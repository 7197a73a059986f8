#include "afdo/symbolize/symbolize.h"

#include <algorithm>
#include <map>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "afdo/base/printable.h"
#include "afdo/base/status_macros.h"
#include "afdo/symbolize/executions.h"
#include "afdo/symbolize/positions.h"
#include "gcov_model/llvm_names.h"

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

// perf takes a build ID from the file that has the path when it stops. A kernel
// patches its own code, so a few misfits mean nothing.
absl::Status CheckBuild(const AddressCounts& counts, CodeSet& codes) {
  size_t misfits = 0;
  for (size_t i = 0; i < codes.size(); ++i) {
    const Code& code = codes[i];
    for (const AddressRange& part : code.routine->ranges) {
      for (const auto& [address, sum] :
           counts.AddressesIn(part.begin, part.end)) {
        const std::optional<uint32_t> at = code.IndexOf(address);
        misfits += at && code.instructions[*at].address != address;
      }
    }
  }
  if (misfits <= counts.addresses.size() / 10) return absl::OkStatus();
  return codes.info().program().code().Error(absl::StrFormat(
      "%s of %s sampled addresses are not at an instruction, so it was "
      "replaced while perf ran; record with --buildid-mmap",
      Grouped(misfits), Grouped(counts.addresses.size())));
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

}  // namespace

absl::StatusOr<Symbolized> Symbolize(const Program& program,
                                     const AddressCounts& counts,
                                     bool has_branch_stacks, int jobs) {
  AFDO_ASSIGN_OR_RETURN(const std::unique_ptr<DebugInfo> info,
                        DebugInfo::Open(program, jobs));
  CodeSet codes(*info, jobs);
  const Coverage coverage =
      (has_branch_stacks ? CountExecutions : EstimateExecutions)(counts, codes);

  AFDO_RETURN_IF_ERROR(CheckBuild(counts, codes));

  Symbolized result;
  Profile& profile = result.profile;
  const bool flow_sensitive =
      program.AddressOfSymbol("__llvm_fs_discriminator__").has_value();
  std::vector<PositionFinder> finders;
  finders.reserve(jobs);
  for (int worker = 0; worker < jobs; ++worker)
    finders.emplace_back(codes, worker, flow_sensitive, profile.symbols);
  std::vector<std::optional<Function>> functions(codes.size());
  std::vector<WideCount> runs(codes.size());
  ParallelFor(codes.size(), jobs, [&](size_t i, int worker) {
    functions[i] = finders[worker].FunctionOf(codes[i]);
    for (const Count count : codes[i].counts) runs[i] += count;
  });
  AFDO_RETURN_IF_ERROR(info->status());

  std::map<Producer, WideCount> by_producer;
  WideCount all = 0;
  WideCount described = 0;
  for (size_t i = 0; i < codes.size(); ++i) {
    all += runs[i];
    if (!functions[i] || HasOnlyZeros(*functions[i])) continue;
    const Producer producer = info->ProducerOf(*codes[i].routine);
    by_producer[producer] += runs[i];
    described += runs[i];
    if (producer.compiler == Compiler::kGcc)
      functions[i]->timestamp = FirstTime(counts, *codes[i].routine);
    profile.llvm.unique_suffixes |= absl::StrContains(
        profile.symbols.name(functions[i]->symbol()), kUniqueSuffix);
    profile.functions.push_back(*std::move(functions[i]));
  }
  if (profile.functions.empty()) {
    return absl::NotFoundError(absl::StrCat(
        program.path(),
        ": its debug information describes no function that was sampled; ",
        kHowToBuild));
  }
  result.producer = std::ranges::max_element(by_producer, {}, [](auto entry) {
                      return entry.second;
                    })->first;
  profile.compiler = result.producer.compiler;
  profile.llvm.flow_sensitive_discriminators =
      flow_sensitive && profile.compiler == Compiler::kLlvm;

  for (const auto& [producer, count] : by_producer) {
    if (producer == result.producer || Share(count, described) < kNotable)
      continue;
    result.warnings.push_back(absl::StrFormat(
        "%s is taken as built by %s, but %.0f%% of what ran was built by %s",
        program.path(), result.producer.Name(), 100 * Share(count, described),
        producer.Name()));
  }
  if (const double lost =
          1 - (1 - coverage.undescribed) * Share(described, all);
      lost >= kNotable) {
    result.warnings.push_back(absl::StrFormat(
        "%s: %.0f%% of its samples are in code with no debug information from "
        "a compiler; if that code is yours, %s",
        program.path(), 100 * lost, kHowToBuild));
  }
  if (!has_branch_stacks)
    WarnIfFewSamples(program, counts, coverage, result.warnings);
  return result;
}

}  // namespace afdo
