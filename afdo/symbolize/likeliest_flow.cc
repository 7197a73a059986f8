#include "afdo/symbolize/likeliest_flow.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "afdo/symbolize/network.h"

// Samples are taken as Poisson counts, so the flow must minimize the sum of
// cost * flow - samples * log(flow) over the arcs. At the minimum, each arc's
// flow is its samples over a price: its cost, plus the fall of a potential
// along it. Newton's method finds both, and each of its steps is a resistor
// network.

namespace afdo {
namespace {

// Block N is arc N, from its start to its end. An edge is only an arc of its
// own if neither of its blocks runs exactly as often.
std::vector<Network::Arc> ArcsOf(const FlowGraph& graph) {
  const auto start = [](uint32_t block) { return 2 * block; };
  const auto end = [](uint32_t block) { return 2 * block + 1; };
  std::vector<uint32_t> edges(2 * graph.blocks);
  for (const auto& [from, to] : graph.edges) {
    ++edges[end(from)];
    ++edges[start(to)];
  }
  std::vector<uint32_t> nodes(edges.size());
  std::ranges::iota(nodes, 0);
  std::vector<Network::Arc> arcs(graph.blocks);
  for (const auto& [from, to] : graph.edges) {
    if (edges[end(from)] == 1) {
      nodes[end(from)] = start(to);
    } else if (edges[start(to)] == 1) {
      nodes[start(to)] = end(from);
    } else {
      arcs.emplace_back(end(from), start(to));
    }
  }
  for (uint32_t block = 0; block < graph.blocks; ++block) {
    if (edges[start(block)] != 0)
      arcs[block] = {nodes[start(block)], nodes[end(block)]};
  }
  return arcs;
}

// Returns false if it does not settle.
bool Minimize(Network& network, absl::Span<const Network::Arc> arcs,
              uint32_t nodes, absl::Span<const Evidence> evidence,
              std::vector<double>& flows) {
  constexpr int kMostSteps = 200;
  constexpr double kTolerance = 0.25;
  // Prices and flows must stay above 0.
  constexpr double kLargestFall = 0.9;
  std::vector<double> prices(arcs.size());
  for (size_t i = 0; i < arcs.size(); ++i) prices[i] = evidence[i].cost;
  std::vector<double> conductances(arcs.size());
  std::vector<double> wanted(arcs.size());
  std::vector<double> changes(nodes);
  for (int step = 0; step < kMostSteps; ++step) {
    std::ranges::fill(changes, 0);
    for (size_t i = 0; i < arcs.size(); ++i) {
      const double inverse = 1 / prices[i];
      conductances[i] = flows[i] * inverse;
      wanted[i] = evidence[i].samples * inverse;
      changes[arcs[i].first] += wanted[i];
      changes[arcs[i].second] -= wanted[i];
    }
    network.Solve(conductances, absl::MakeSpan(changes));
    double part = 1;
    bool settled = true;
    for (size_t i = 0; i < arcs.size(); ++i) {
      const double rise = changes[arcs[i].first] - changes[arcs[i].second];
      if (part * rise < -kLargestFall * prices[i])
        part = -kLargestFall * prices[i] / rise;
      const double flow = wanted[i] - conductances[i] * rise;
      settled &= std::abs(flow - flows[i]) <= kTolerance * flows[i];
      flows[i] = std::max(flow, flows[i] * (1 - kLargestFall));
    }
    if (settled && part == 1) return true;
    for (size_t i = 0; i < arcs.size(); ++i)
      prices[i] += part * (changes[arcs[i].first] - changes[arcs[i].second]);
  }
  return false;
}

}  // namespace

std::vector<double> LikeliestFlow(const FlowGraph& graph,
                                  absl::Span<const Evidence> evidence) {
  const std::vector<Network::Arc> arcs = ArcsOf(graph);
  double samples = 0;
  double cost = 0;
  for (const Evidence& one : evidence) {
    samples += one.samples;
    cost += one.cost;
  }
  // A trace of a sample keeps each flow above 0, and divides it between ways
  // about which nothing else is known.
  constexpr double kTrace = 0.02;
  constexpr double kTraceShare = 0.3;
  // Going from one block to the next takes time too.
  constexpr double kEdgeCost = 2;
  const double trace = std::min(kTrace, kTraceShare * std::max(samples, 1.0) /
                                            static_cast<double>(arcs.size()));
  std::vector<Evidence> smoothed(arcs.size(), {trace, kEdgeCost});
  std::vector<double> flows(arcs.size(), std::max(samples, 1.0) / (cost + 1));
  for (uint32_t block = 0; block < graph.blocks; ++block) {
    smoothed[block].samples += evidence[block].samples;
    smoothed[block].cost += evidence[block].cost;
    flows[block] += smoothed[block].samples / smoothed[block].cost;
  }
  std::optional<Network> network = Network::Plan(2 * graph.blocks, arcs);
  const bool solved =
      network && Minimize(*network, arcs, 2 * graph.blocks, smoothed, flows);
  flows.resize(graph.blocks);
  for (uint32_t block = 0; block < graph.blocks; ++block) {
    if (!solved) flows[block] = evidence[block].samples / smoothed[block].cost;
    // A block with no edges.
    if (arcs[block] == Network::Arc()) flows[block] = 0;
  }
  if (!solved) flows[FlowGraph::kOutside] = flows[graph.edges[0].second];
  return flows;
}

}  // namespace afdo
