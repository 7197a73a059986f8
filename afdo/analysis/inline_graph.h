#ifndef AFDO_ANALYSIS_INLINE_GRAPH_H_
#define AFDO_ANALYSIS_INLINE_GRAPH_H_

#include <array>
#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "gcov_model/profile.h"

namespace afdo {

// A function, or all the copies of a callee that are inlined into its parent.
struct GraphNode {
  uint32_t parent = 0;
  SymbolId symbol = 0;
  std::vector<uint32_t> children;
  // At and below it, in each profile.
  std::array<WideCount, 2> samples = {};
};

// The inline trees of one profile, or of two with one symbol table, under a
// root at index 0. Bodies with no samples have no node. Parents come before
// their children.
std::vector<GraphNode> BuildInlineGraph(
    absl::Span<const Profile* const> profiles);

// For each symbol, the samples at and below all its nodes. Those of a function
// that is inlined into itself count once.
std::vector<std::array<WideCount, 2>> SamplesOfAllCopies(
    const std::vector<GraphNode>& nodes, size_t symbol_count);

// The samples at and below the bodies, inlined or not, whose symbol `matches`.
// Each counts once, and each symbol is tested at most once.
WideCount SamplesUnder(const Profile& profile,
                       absl::FunctionRef<bool(SymbolId)> matches);

}  // namespace afdo

#endif  // AFDO_ANALYSIS_INLINE_GRAPH_H_
