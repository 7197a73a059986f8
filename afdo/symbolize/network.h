#ifndef AFDO_SYMBOLIZE_NETWORK_H_
#define AFDO_SYMBOLIZE_NETWORK_H_

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/types/span.h"

namespace afdo {

// Finds the potentials in a network of resistors, by replacing one node after
// another with links between its neighbours. That never subtracts, so it is
// accurate however unlike the conductances are, and control flow is so sparse
// that it takes about linear time.
class Network {
 public:
  using Arc = std::pair<uint32_t, uint32_t>;

  // Nothing if the arcs are so tangled that solving would take long.
  static std::optional<Network> Plan(uint32_t nodes,
                                     absl::Span<const Arc> arcs);

  // Replaces the current that enters each node by its potential.
  void Solve(absl::Span<const double> conductances, absl::Span<double> nodes);

 private:
  struct Neighbour {
    uint32_t node;
    uint32_t link;
  };
  struct Step {
    uint32_t node;
    uint32_t degree;
  };

  std::vector<uint32_t> links_of_arcs_;  // Link 0 takes the loops.
  std::vector<Step> steps_;
  std::vector<Neighbour> neighbours_;  // Those of each step in turn.
  std::vector<uint32_t> bypasses_;     // Likewise a link for each pair of them.
  std::vector<double> links_;
};

}  // namespace afdo

#endif  // AFDO_SYMBOLIZE_NETWORK_H_
