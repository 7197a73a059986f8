#ifndef AFDO_MERGE_GCDA_MULTIPLIERS_H_
#define AFDO_MERGE_GCDA_MULTIPLIERS_H_

#include <optional>
#include <vector>

#include "absl/types/span.h"

// GCC stores only some arcs and finds the rest by subtraction, so it rejects
// rounded counts. Whole weights round nothing. Here all weights are above 0,
// and the results are whole numbers.

namespace afdo {

// The smallest multipliers of which any two have the ratio of their weights,
// within 0.1%.
std::vector<double> WholeMultipliers(absl::Span<const double> weights);

// Whether GCC can hold the sum of `samples`, each times its multiplier.
bool MultipliersFit(absl::Span<const double> multipliers,
                    absl::Span<const double> samples);

// For weights too far apart for that: small multipliers under which at most
// 0.1% of all samples come from another input than they should. None is 0.
std::optional<std::vector<double>> CoarseMultipliers(
    absl::Span<const double> weights, absl::Span<const double> samples);

}  // namespace afdo

#endif  // AFDO_MERGE_GCDA_MULTIPLIERS_H_
