#ifndef AFDO_ANALYSIS_INLINE_GRAPH_H_
#define AFDO_ANALYSIS_INLINE_GRAPH_H_

#include <array>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "gcov_model/profile.h"

namespace afdo {

// A function, or all the copies of a callee that are inlined into its parent.
struct GraphNode {
  uint32_t parent = 0;
  uint32_t depth = 0;
  SymbolId symbol = 0;
  // At and below it, in each profile.
  std::array<WideCount, 2> samples = {};
};

// The inline trees of one profile, or of two with one symbol table, under a
// root at index 0. Bodies with no samples, or deeper than `max_depth`, have no
// node. Parents come before their children.
std::vector<GraphNode> BuildInlineGraph(
    absl::Span<const Profile* const> profiles, uint32_t max_depth);

}  // namespace afdo

#endif  // AFDO_ANALYSIS_INLINE_GRAPH_H_
