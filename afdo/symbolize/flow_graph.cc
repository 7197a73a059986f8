#include "afdo/symbolize/flow_graph.h"

#include <numeric>
#include <ranges>

namespace afdo {
namespace {

// Each block's immediate dominator, after Cooper, Harvey and Kennedy.
std::vector<uint32_t> Dominators(uint32_t blocks, const Neighbours& after,
                                 const Neighbours& before) {
  constexpr uint32_t kUnknown = UINT32_MAX;
  std::vector<bool> seen(blocks);
  std::vector<uint32_t> order = after.Explore(FlowGraph::kOutside, seen);
  std::vector<uint32_t> rank(blocks);
  for (uint32_t i = 0; i < order.size(); ++i) rank[order[i]] = i;
  order.pop_back();
  std::vector<uint32_t> dominators(blocks, kUnknown);
  dominators[FlowGraph::kOutside] = FlowGraph::kOutside;
  for (bool changed = true; std::exchange(changed, false);) {
    for (const uint32_t block : std::views::reverse(order)) {
      uint32_t common = kUnknown;
      for (uint32_t other : before[block]) {
        if (dominators[other] == kUnknown) continue;
        if (common == kUnknown) common = other;
        while (other != common) {
          uint32_t& lower = rank[other] < rank[common] ? other : common;
          lower = dominators[lower];
        }
      }
      changed |= std::exchange(dominators[block], common) != common;
    }
  }
  std::ranges::replace(dominators, kUnknown, FlowGraph::kOutside);
  return dominators;
}

}  // namespace

Neighbours::Neighbours(const FlowGraph& graph, bool backward)
    : starts_(graph.blocks + 1), all_(graph.edges.size()) {
  for (const auto& [from, to] : graph.edges) ++starts_[backward ? to : from];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (const auto& [from, to] : graph.edges)
    all_[--starts_[backward ? to : from]] = backward ? from : to;
}

std::vector<uint32_t> Neighbours::Explore(uint32_t from,
                                          std::vector<bool>& seen) const {
  std::vector<uint32_t> finished;
  if (seen[from]) return finished;
  seen[from] = true;
  for (std::vector<std::pair<uint32_t, uint32_t>> path = {{from,
                                                           starts_[from]}};
       !path.empty();) {
    auto& [block, edge] = path.back();
    if (edge == starts_[block + 1]) {
      finished.push_back(block);
      path.pop_back();
    } else if (const uint32_t next = all_[edge++]; !seen[next]) {
      seen[next] = true;
      path.emplace_back(next, starts_[next]);
    }
  }
  return finished;
}

void MarkBlocksThatMustRun(const FlowGraph& graph, std::vector<bool>& ran) {
  const Neighbours successors(graph, false);
  const Neighbours predecessors(graph, true);
  const std::vector<uint32_t> before =
      Dominators(graph.blocks, successors, predecessors);
  const std::vector<uint32_t> after =
      Dominators(graph.blocks, predecessors, successors);
  std::vector<uint32_t> pending;
  for (uint32_t block = 0; block < graph.blocks; ++block) {
    if (ran[block]) pending.push_back(block);
  }
  while (!pending.empty()) {
    const uint32_t block = pending.back();
    pending.pop_back();
    for (const uint32_t other : {before[block], after[block]}) {
      if (!ran[other]) pending.push_back(other);
      ran[other] = true;
    }
  }
}

}  // namespace afdo
