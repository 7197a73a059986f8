#include "gcov_model/gcda/flow.h"

#include <vector>

namespace afdo {
namespace {

struct Block {
  __int128_t surplus = 0;  // Known entries less known exits.
  uint32_t unknown_arcs = 0;
  // The xor of their indexes, which is the index when only one is left.
  uint32_t unknown_arc = 0;
};

// What leaves by the exit came in by the entry, so the two are one block.
uint32_t Joined(uint32_t block) {
  return block == kExitBlock ? kEntryBlock : block;
}

}  // namespace

bool FlowBalances(const FunctionNotes& function,
                  absl::Span<const Count> counters) {
  std::vector<Block> blocks(function.blocks);
  for (uint32_t i = 0; i < function.arcs.size(); ++i) {
    const FlowArc& arc = function.arcs[i];
    Block& from = blocks[Joined(arc.from)];
    Block& to = blocks[Joined(arc.to)];
    if (arc.counted) {
      from.surplus -= counters.front();
      to.surplus += counters.front();
      counters.remove_prefix(1);
      continue;
    }
    for (Block* end : {&from, &to}) {
      ++end->unknown_arcs;
      end->unknown_arc ^= i;
    }
  }
  // The unknown arcs form a tree, which is solved from its leaves inward.
  for (uint32_t first = 0; first < blocks.size(); ++first) {
    for (uint32_t leaf = first; blocks[leaf].unknown_arcs == 1;) {
      const Block solved = blocks[leaf];
      blocks[leaf] = {};
      const FlowArc& arc = function.arcs[solved.unknown_arc];
      const bool leaves = Joined(arc.from) == leaf;
      // A call that returns twice, as fork() does, has a negative fake arc.
      const bool may_be_negative = arc.fake && arc.to == kExitBlock;
      if ((leaves ? solved.surplus < 0 : solved.surplus > 0) &&
          !may_be_negative) {
        return false;
      }
      leaf = Joined(leaves ? arc.to : arc.from);
      blocks[leaf].surplus += solved.surplus;
      --blocks[leaf].unknown_arcs;
      blocks[leaf].unknown_arc ^= solved.unknown_arc;
    }
  }
  return true;
}

}  // namespace afdo
