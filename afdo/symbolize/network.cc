#include "afdo/symbolize/network.h"

#include <algorithm>
#include <queue>
#include <ranges>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"

namespace afdo {

std::optional<Network> Network::Plan(uint32_t nodes,
                                     absl::Span<const Arc> arcs) {
  const size_t most_bypasses = 100'000 + 200 * arcs.size();
  Network network;
  std::vector<absl::InlinedVector<Neighbour, 6>> around(nodes);
  std::vector<uint32_t> degrees(nodes);
  absl::flat_hash_map<uint64_t, uint32_t> links(2 * arcs.size());
  const auto link = [&](uint32_t a, uint32_t b) {
    const auto [found, is_new] = links.try_emplace(
        uint64_t{std::min(a, b)} << 32 | std::max(a, b), links.size() + 1);
    if (is_new) {
      around[a].push_back({b, found->second});
      around[b].push_back({a, found->second});
      ++degrees[a];
      ++degrees[b];
    }
    return found->second;
  };
  for (const auto& [from, to] : arcs)
    network.links_of_arcs_.push_back(from == to ? 0 : link(from, to));

  // The node with the fewest neighbours goes first.
  constexpr uint32_t kGone = UINT32_MAX;
  std::priority_queue<uint64_t, std::vector<uint64_t>, std::greater<>> queue;
  const auto enqueue = [&](uint32_t node) {
    queue.push(uint64_t{degrees[node]} << 32 | node);
  };
  for (uint32_t node = 0; node < nodes; ++node) {
    if (degrees[node] != 0) enqueue(node);
  }
  std::vector<Neighbour>& neighbours = network.neighbours_;
  while (!queue.empty()) {
    const Step step = {static_cast<uint32_t>(queue.top()),
                       static_cast<uint32_t>(queue.top() >> 32)};
    queue.pop();
    if (step.degree != degrees[step.node]) continue;
    if (network.bypasses_.size() + uint64_t{step.degree} * step.degree / 2 >
        most_bypasses)
      return std::nullopt;
    degrees[step.node] = kGone;
    network.steps_.push_back(step);
    const size_t first = neighbours.size();
    for (const Neighbour& one : around[step.node]) {
      if (degrees[one.node] == kGone) continue;
      --degrees[one.node];
      for (size_t i = first; i < neighbours.size(); ++i)
        network.bypasses_.push_back(link(one.node, neighbours[i].node));
      neighbours.push_back(one);
    }
    for (size_t i = first; i < neighbours.size(); ++i)
      enqueue(neighbours[i].node);
  }
  network.links_.resize(links.size() + 1);
  return network;
}

void Network::Solve(absl::Span<const double> conductances,
                    absl::Span<double> nodes) {
  std::ranges::fill(links_, 0);
  for (size_t i = 0; i < conductances.size(); ++i)
    links_[links_of_arcs_[i]] += conductances[i];
  const Neighbour* around = neighbours_.data();
  const uint32_t* bypass = bypasses_.data();
  for (const auto [node, degree] : steps_) {
    double total = 0;
    for (uint32_t i = 0; i < degree; ++i) total += links_[around[i].link];
    const double resistance = degree == 0 ? 0 : 1 / total;
    // From here on, a link holds its share of the node's total.
    for (uint32_t i = 0; i < degree; ++i) {
      const double conductance = links_[around[i].link];
      for (uint32_t j = 0; j < i; ++j)
        links_[*bypass++] += conductance * links_[around[j].link];
      nodes[around[i].node] +=
          nodes[node] * (links_[around[i].link] *= resistance);
    }
    nodes[node] *= resistance;
    around += degree;
  }
  for (const auto [node, degree] : std::views::reverse(steps_)) {
    around -= degree;
    for (uint32_t i = 0; i < degree; ++i)
      nodes[node] += links_[around[i].link] * nodes[around[i].node];
  }
}

}  // namespace afdo
