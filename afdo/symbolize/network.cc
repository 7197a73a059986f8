#include "afdo/symbolize/network.h"

#include <algorithm>
#include <ranges>

#include "absl/container/inlined_vector.h"

namespace afdo {

namespace {

// Gives the nodes that have the fewest neighbours first.
class NodeQueue {
 public:
  void Push(uint32_t node, uint32_t degree) {
    if (degree >= by_degree_.size()) by_degree_.resize(degree + 1);
    by_degree_[degree].push_back(node);
    lowest_ = std::min<size_t>(lowest_, degree);
  }

  // Passes over entries whose degree has changed since.
  std::optional<uint32_t> Pop(absl::Span<const uint32_t> degrees) {
    for (; lowest_ < by_degree_.size(); ++lowest_) {
      for (std::vector<uint32_t>& nodes = by_degree_[lowest_];
           !nodes.empty();) {
        const uint32_t node = nodes.back();
        nodes.pop_back();
        if (degrees[node] == lowest_) return node;
      }
    }
    return std::nullopt;
  }

 private:
  std::vector<std::vector<uint32_t>> by_degree_;
  size_t lowest_ = 0;
};

}  // namespace

std::optional<Network> Network::Plan(uint32_t nodes,
                                     absl::Span<const Arc> arcs) {
  constexpr uint32_t kGone = UINT32_MAX;
  const size_t most_work = 1'000'000 + 1000 * arcs.size();
  size_t work = 0;
  Network network;
  std::vector<absl::InlinedVector<Neighbour, 5>> around(nodes);
  std::vector<uint32_t> degrees(nodes);
  uint32_t links = 1;
  const auto link = [&](uint32_t a, uint32_t b) {
    if (around[a].size() > around[b].size()) std::swap(a, b);
    work += 10 + around[a].size();
    for (const Neighbour& one : around[a]) {
      if (one.node == b) return one.link;
    }
    around[a].push_back({b, links});
    around[b].push_back({a, links});
    ++degrees[a];
    ++degrees[b];
    return links++;
  };
  network.links_of_arcs_.reserve(arcs.size());
  for (const auto& [from, to] : arcs)
    network.links_of_arcs_.push_back(from == to ? 0 : link(from, to));

  NodeQueue queue;
  for (uint32_t node = 0; node < nodes; ++node) {
    if (degrees[node] != 0) queue.Push(node, degrees[node]);
  }
  std::vector<Neighbour>& neighbours = network.neighbours_;
  while (const std::optional<uint32_t> node = queue.Pop(degrees)) {
    network.steps_.push_back({*node, std::exchange(degrees[*node], kGone)});
    const size_t first = neighbours.size();
    for (const Neighbour& one : around[*node]) {
      if (degrees[one.node] == kGone) continue;
      if (work > most_work) return std::nullopt;
      --degrees[one.node];
      for (size_t i = first; i < neighbours.size(); ++i)
        network.bypasses_.push_back(link(one.node, neighbours[i].node));
      neighbours.push_back(one);
    }
    for (size_t i = first; i < neighbours.size(); ++i)
      queue.Push(neighbours[i].node, degrees[neighbours[i].node]);
  }
  network.links_.resize(links);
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
