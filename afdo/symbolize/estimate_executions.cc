#include <algorithm>

#include "afdo/base/parallel.h"
#include "afdo/symbolize/basic_blocks.h"
#include "afdo/symbolize/executions.h"
#include "afdo/symbolize/likeliest_flow.h"
#include "afdo/symbolize/reconcile_calls.h"

namespace afdo {
namespace {

// The period that makes one run of one instruction. A timer sample then weighs
// about as much as a branch stack does.
constexpr double kPeriodPerRun = 1000;

// The most samples that a function with none can have been due.
constexpr double kUnseenSamples = 1;

// One routine. Counts are in samples for each instruction.
struct Estimate {
  BasicBlocks blocks;
  std::vector<double> flows;  // For each block.
  std::vector<bool> ran;      // Likewise whether it surely did.
  double samples = 0;
  Count lone_samples = 0;
};

Estimate EstimateRoutine(const Code& code, const ElfFile& file,
                         const AddressCounts& counts, double mean_period) {
  Estimate result;
  if (!code.IndexOf(code.routine->entry)) return result;
  std::vector<uint32_t> sampled;
  std::vector<const WeightedSamples*> sums;
  for (const AddressRange& part : code.routine->ranges) {
    for (const auto& [address, sum] :
         counts.AddressesIn(part.begin, part.end)) {
      if (const std::optional<uint32_t> at = code.IndexOf(address)) {
        sampled.push_back(*at);
        sums.push_back(&sum);
      }
    }
  }
  result.blocks = FindBasicBlocks(code, file, sampled);
  const FlowGraph& graph = result.blocks.graph;
  const std::vector<uint32_t>& starts = result.blocks.starts;

  std::vector<Evidence> evidence(graph.blocks);
  std::vector<WideCount> hits(graph.blocks);
  for (size_t i = 0; i < sampled.size(); ++i) {
    const size_t block =
        std::ranges::upper_bound(starts, sampled[i]) - starts.begin() - 1;
    evidence[block].samples += ToDouble(sums[i]->period) / mean_period;
    hits[block] += sums[i]->samples;
  }
  for (uint32_t block = 0; block < graph.blocks; ++block) {
    evidence[block].cost = starts[block + 1] - starts[block];
    result.samples += evidence[block].samples;
    result.lone_samples += hits[block] == 1;
    result.ran.push_back(hits[block] != 0 || block == result.blocks.entry);
  }
  MarkBlocksThatMustRun(graph, result.ran);

  result.flows = LikeliestFlow(graph, evidence);
  double expected = 0;
  for (uint32_t block = 0; block < graph.blocks; ++block)
    expected += evidence[block].cost * result.flows[block];
  if (expected == 0) return result;
  const double scale =
      (result.samples == 0 ? kUnseenSamples : result.samples) / expected;
  for (double& flow : result.flows) flow *= scale;
  return result;
}

// What a block that surely ran calls has run too, sampled or not.
void AddCallees(absl::Span<const Estimate> estimates, size_t first,
                CodeSet& codes) {
  std::vector<uint64_t> targets;
  for (size_t i = first; i < estimates.size(); ++i) {
    for (const BasicBlocks::Call& call : estimates[i].blocks.calls) {
      if (estimates[i].ran[call.block]) targets.push_back(call.target);
    }
  }
  std::ranges::sort(targets);
  codes.Add(targets);
}

std::vector<double> FactorsOf(absl::Span<const Estimate> estimates,
                              const CodeSet& codes) {
  std::vector<OwnEstimate> functions;
  std::vector<EstimatedCall> calls;
  for (uint32_t i = 0; i < estimates.size(); ++i) {
    const Estimate& one = estimates[i];
    functions.push_back(
        {one.samples, one.flows.empty() ? 0 : one.flows[FlowGraph::kOutside]});
    for (const BasicBlocks::Call& call : one.blocks.calls) {
      const uint32_t callee = codes.StartingAt(call.target);
      if (callee != CodeSet::kNone && one.flows[call.block] > 0)
        calls.push_back({i, callee, one.flows[call.block]});
    }
  }
  return ReconcileCalls(functions, calls);
}

void SetCounts(const Estimate& estimate, double factor, const CodeSet& codes,
               Code& code) {
  if (estimate.flows.empty()) return;
  const auto count_of = [&](uint32_t block) {
    return std::max<Count>(estimate.ran[block],
                           static_cast<Count>(std::min(
                               estimate.flows[block] * factor + 0.5, 0x1p63)));
  };
  code.head_count = count_of(FlowGraph::kOutside);
  const std::vector<uint32_t>& starts = estimate.blocks.starts;
  for (uint32_t block = 0; block < estimate.flows.size(); ++block)
    std::fill(code.counts.begin() + starts[block],
              code.counts.begin() + starts[block + 1], count_of(block));
  for (const BasicBlocks::Call& call : estimate.blocks.calls) {
    const uint32_t callee = codes.StartingAt(call.target);
    if (callee != CodeSet::kNone && count_of(call.block) != 0)
      code.calls.push_back({call.instruction, callee, count_of(call.block)});
  }
}

}  // namespace

Coverage EstimateExecutions(const AddressCounts& counts, CodeSet& codes) {
  std::vector<uint64_t> addresses;
  addresses.reserve(counts.addresses.size());
  for (const auto& [address, sum] : counts.addresses)
    addresses.push_back(address);
  const std::vector<uint32_t> holders = codes.Add(addresses);
  Amount period = 0;
  WideCount samples = 0;
  WideCount undescribed = 0;
  for (size_t i = 0; i < holders.size(); ++i) {
    const WeightedSamples& sum = counts.addresses[i].second;
    period += sum.period;
    samples += sum.samples;
    if (holders[i] == CodeSet::kNone) undescribed += sum.samples;
  }
  const double mean_period = ToDouble(period) / static_cast<double>(samples);

  std::vector<Estimate> estimates;
  while (estimates.size() < codes.size()) {
    const size_t first = estimates.size();
    estimates.resize(codes.size());
    ParallelFor(codes.size() - first, codes.jobs(), [&](size_t i, int) {
      estimates[first + i] = EstimateRoutine(
          codes[first + i], codes.info().program().code(), counts, mean_period);
    });
    AddCallees(estimates, first, codes);
  }
  const std::vector<double> factors = FactorsOf(estimates, codes);
  WideCount lone = 0;
  for (size_t i = 0; i < estimates.size(); ++i) {
    SetCounts(estimates[i], factors[i] * mean_period / kPeriodPerRun, codes,
              codes[i]);
    lone += estimates[i].lone_samples;
  }
  return {Share(undescribed, samples), Share(lone, samples)};
}

}  // namespace afdo
