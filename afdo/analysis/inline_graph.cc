#include "afdo/analysis/inline_graph.h"

#include "absl/container/flat_hash_map.h"

namespace afdo {

std::vector<GraphNode> BuildInlineGraph(
    absl::Span<const Profile* const> profiles) {
  std::vector<GraphNode> nodes(1);
  absl::flat_hash_map<std::pair<uint32_t, SymbolId>, uint32_t> children;
  std::vector<Count> samples;
  std::vector<uint32_t> node_of;
  for (size_t side = 0; side < profiles.size(); ++side) {
    for (const Function& function : profiles[side]->functions) {
      SubtreeSamples(function, samples);
      nodes[0].samples[side] += samples[0];
      node_of.resize(samples.size());
      for (uint32_t i = 0; i < samples.size(); ++i) {
        const Record& record = function.records[i];
        if (!record.is_body() || samples[i] == 0) continue;
        const uint32_t parent = i == 0 ? 0 : node_of[record.parent];
        const auto [child, is_new] =
            children.try_emplace({parent, record.symbol()}, nodes.size());
        if (is_new) {
          nodes[parent].children.push_back(child->second);
          nodes.push_back({parent, record.symbol()});
        }
        nodes[node_of[i] = child->second].samples[side] += samples[i];
      }
    }
  }
  return nodes;
}

std::vector<std::array<WideCount, 2>> SamplesOfAllCopies(
    const std::vector<GraphNode>& nodes, size_t symbol_count) {
  std::vector<std::array<WideCount, 2>> sums(symbol_count);
  std::vector<uint32_t> open_copies(symbol_count);
  // The nodes from the root down, and how many children of each are done.
  std::vector<std::pair<uint32_t, size_t>> path = {{0, 0}};
  while (!path.empty()) {
    const auto [at, done] = path.back();
    if (done == nodes[at].children.size()) {
      if (at != 0) --open_copies[nodes[at].symbol];
      path.pop_back();
      continue;
    }
    ++path.back().second;
    const uint32_t next = nodes[at].children[done];
    path.emplace_back(next, 0);
    if (open_copies[nodes[next].symbol]++ != 0) continue;
    for (const int side : {0, 1})
      sums[nodes[next].symbol][side] += nodes[next].samples[side];
  }
  return sums;
}

WideCount SamplesUnder(const Profile& profile,
                       absl::FunctionRef<bool(SymbolId)> matches) {
  absl::flat_hash_map<SymbolId, bool> tested;
  const auto test = [&](SymbolId id) {
    const auto [entry, is_new] = tested.try_emplace(id);
    if (is_new) entry->second = matches(id);
    return entry->second;
  };
  WideCount samples = 0;
  std::vector<bool> inside;
  for (const Function& function : profile.functions) {
    inside.assign(function.records.size(), false);
    for (size_t i = 0; i < inside.size(); ++i) {
      const Record& record = function.records[i];
      inside[i] =
          inside[record.parent] || (record.is_body() && test(record.symbol()));
      if (inside[i] && record.is_position()) samples += record.count;
    }
  }
  return samples;
}

}  // namespace afdo
