#ifndef AFDO_SYMBOLIZE_LIKELIEST_FLOW_H_
#define AFDO_SYMBOLIZE_LIKELIEST_FLOW_H_

#include <vector>

#include "absl/types/span.h"
#include "afdo/symbolize/flow_graph.h"

namespace afdo {

// What is known of a block: each run of it is expected to take `cost` samples.
struct Evidence {
  double samples = 0;
  double cost = 0;
};

// The numbers of runs, one for each block, under which the samples are
// likeliest, of all in which as much enters each block as leaves it.
std::vector<double> LikeliestFlow(const FlowGraph& graph,
                                  absl::Span<const Evidence> evidence);

}  // namespace afdo

#endif  // AFDO_SYMBOLIZE_LIKELIEST_FLOW_H_
