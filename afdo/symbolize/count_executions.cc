#include <algorithm>

#include "afdo/base/parallel.h"
#include "afdo/symbolize/executions.h"

namespace afdo {
namespace {

void AddRanges(const AddressCounts& counts, Code& code) {
  // What each instruction has more than the one before, modulo 2^128.
  std::vector<Amount> steps(code.instructions.size() + 1);
  for (const AddressRange& part : code.routine->ranges) {
    for (const auto& [range, count] :
         counts.RangesThatStartIn(part.begin, part.end)) {
      // One that leaves the function is from a stack with a gap.
      if (range.second < range.first || !part.Contains(range.second)) continue;
      const std::optional<uint32_t> first = code.IndexOf(range.first);
      const std::optional<uint32_t> last = code.IndexOf(range.second);
      if (!first || !last) continue;
      steps[*first] += count;
      steps[*last + 1] -= count;
    }
  }
  Amount count = 0;
  for (size_t i = 0; i < code.counts.size(); ++i)
    code.counts[i] = Rounded(count += steps[i]);
}

bool IsCall(Flow flow) {
  return flow == Flow::kCall || flow == Flow::kIndirectCall;
}

void AddCalls(const AddressCounts& counts, CodeSet& codes) {
  std::vector<uint64_t> sources;
  std::vector<std::pair<uint32_t, Amount>> calls;
  for (const auto& [branch, count] : counts.branches) {
    const uint32_t callee = codes.StartingAt(branch.second);
    if (callee == CodeSet::kNone) continue;
    sources.push_back(branch.first);
    calls.emplace_back(callee, count);
  }
  const std::vector<uint32_t> callers = codes.Add(sources);
  std::vector<Amount> heads(codes.size());
  for (size_t i = 0; i < calls.size(); ++i) {
    const auto [callee, count] = calls[i];
    if (callers[i] != CodeSet::kNone) {
      Code& caller = codes[callers[i]];
      const std::optional<uint32_t> at = caller.IndexOf(sources[i]);
      // A loop may start at the first instruction.
      if (!at ||
          (callers[i] == callee && !IsCall(caller.instructions[*at].flow)))
        continue;
      caller.calls.push_back({*at, callee, Rounded(count)});
    }
    heads[callee] += count;
  }
  for (size_t i = 0; i < heads.size(); ++i)
    codes[i].head_count = Rounded(heads[i]);
}

}  // namespace

Coverage CountExecutions(const AddressCounts& counts, CodeSet& codes) {
  std::vector<uint64_t> addresses;
  addresses.reserve(counts.ranges.size());
  for (const auto& [range, count] : counts.ranges)
    addresses.push_back(range.first);
  const std::vector<uint32_t> holders = codes.Add(addresses);
  Amount all = 0;
  Amount undescribed = 0;
  for (size_t i = 0; i < holders.size(); ++i) {
    all += counts.ranges[i].second;
    if (holders[i] == CodeSet::kNone) undescribed += counts.ranges[i].second;
  }
  // The newest branch of a stack starts no range.
  addresses.clear();
  for (const auto& [branch, count] : counts.branches)
    addresses.push_back(branch.second);
  std::ranges::sort(addresses);
  codes.Add(addresses);
  AddCalls(counts, codes);
  ParallelFor(codes.size(), codes.jobs(),
              [&](size_t i, int) { AddRanges(counts, codes[i]); });
  return {Share(undescribed, all)};
}

}  // namespace afdo
