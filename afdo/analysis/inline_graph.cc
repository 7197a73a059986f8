#include "afdo/analysis/inline_graph.h"

#include "absl/container/flat_hash_map.h"

namespace afdo {

std::vector<GraphNode> BuildInlineGraph(
    absl::Span<const Profile* const> profiles, uint32_t max_depth) {
  constexpr uint32_t kNone = UINT32_MAX;
  std::vector<GraphNode> nodes(1);
  absl::flat_hash_map<std::pair<uint32_t, SymbolId>, uint32_t> children;
  std::vector<Count> samples;
  std::vector<uint32_t> node_of;
  for (size_t side = 0; side < profiles.size(); ++side) {
    for (const Function& function : profiles[side]->functions) {
      SubtreeSamples(function, samples);
      nodes[0].samples[side] += samples[0];
      node_of.assign(samples.size(), kNone);
      for (uint32_t i = 0; i < samples.size(); ++i) {
        const Record& record = function.records[i];
        if (!record.is_body() || samples[i] == 0) continue;
        const uint32_t parent = i == 0 ? 0 : node_of[record.parent];
        if (parent == kNone || nodes[parent].depth == max_depth) continue;
        const auto [child, is_new] =
            children.try_emplace({parent, record.symbol()}, nodes.size());
        if (is_new)
          nodes.push_back({parent, nodes[parent].depth + 1, record.symbol()});
        nodes[node_of[i] = child->second].samples[side] += samples[i];
      }
    }
  }
  return nodes;
}

}  // namespace afdo
