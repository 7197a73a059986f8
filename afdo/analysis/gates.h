#ifndef AFDO_ANALYSIS_GATES_H_
#define AFDO_ANALYSIS_GATES_H_

#include <optional>

#include "afdo/analysis/comparison.h"

namespace afdo {

// A lower bound on one kind of overlap.
struct OverlapGate {
  // Where neither side has calls, none can have been lost.
  bool Accepts(const Overlap& overlap) const {
    return measure(overlap).value_or(1) >= least.value_or(0);
  }

  const char* option;
  const char* basis;  // As in "the overlap by position".
  std::optional<double> (*measure)(const Overlap&);
  std::optional<double> least;
};

struct OverlapGates {
  bool Accept(const Overlap& overlap) const {
    return by_position.Accepts(overlap) && by_call.Accepts(overlap);
  }

  OverlapGate by_position = {"min-overlap", "position", [](const Overlap& one) {
                               return std::optional(one.by_position);
                             }};
  OverlapGate by_call = {"min-call-overlap", "call",
                         [](const Overlap& one) { return one.by_call; }};
};

}  // namespace afdo

#endif  // AFDO_ANALYSIS_GATES_H_
