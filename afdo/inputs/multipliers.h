#ifndef AFDO_INPUTS_MULTIPLIERS_H_
#define AFDO_INPUTS_MULTIPLIERS_H_

#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "afdo/inputs/merge_input.h"

// Instrumentation stores only some counts, and GCC and llvm-cov find the rest
// by subtraction, which rounding would upset. Whole weights round nothing. Here
// all weights are above 0, and the results are whole numbers.

namespace afdo {

// The smallest multipliers of which any two have the ratio of their weights,
// within 0.1%.
std::vector<double> WholeMultipliers(absl::Span<const double> weights);

// Whether a compiler can hold the sum of `samples`, each times its multiplier.
bool MultipliersFit(absl::Span<const double> multipliers,
                    absl::Span<const double> samples);

// For weights too far apart for that: small multipliers under which at most
// 0.1% of all samples come from another input than they should. None is 0.
std::optional<std::vector<double>> CoarseMultipliers(
    absl::Span<const double> weights, absl::Span<const double> samples);

// If a used input's weight has a fraction, gives all of them multipliers, and
// returns true. `survey` is called if that takes the inputs' samples. `remedy`
// ends the error for counts that are too large.
absl::StatusOr<bool> UseWholeMultipliers(
    std::vector<InputReport>& inputs, absl::FunctionRef<absl::Status()> survey,
    absl::string_view remedy);

}  // namespace afdo

#endif  // AFDO_INPUTS_MULTIPLIERS_H_
