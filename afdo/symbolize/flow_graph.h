#ifndef AFDO_SYMBOLIZE_FLOW_GRAPH_H_
#define AFDO_SYMBOLIZE_FLOW_GRAPH_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/types/span.h"

namespace afdo {

// Basic blocks, by number, and the ways between them. Block 0 is all that is
// outside the function: the first edge leads from it to the entry, and each
// exit leads to it.
struct FlowGraph {
  using Edge = std::pair<uint32_t, uint32_t>;
  static constexpr uint32_t kOutside = 0;

  uint32_t blocks = 1;
  std::vector<Edge> edges;
};

// Each block's successors, or with `backward` its predecessors.
class Neighbours {
 public:
  Neighbours(const FlowGraph& graph, bool backward);

  absl::Span<const uint32_t> operator[](uint32_t block) const {
    return {all_.data() + starts_[block], starts_[block + 1] - starts_[block]};
  }

  // Marks the unmarked blocks that `from` leads to, itself too, and returns
  // them in postorder.
  std::vector<uint32_t> Explore(uint32_t from, std::vector<bool>& seen) const;

 private:
  std::vector<uint32_t> starts_;
  std::vector<uint32_t> all_;
};

// Marks each block that is on every way to a marked one, or from it.
void MarkBlocksThatMustRun(const FlowGraph& graph, std::vector<bool>& ran);

}  // namespace afdo

#endif  // AFDO_SYMBOLIZE_FLOW_GRAPH_H_
