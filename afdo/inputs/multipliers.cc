#include "afdo/inputs/multipliers.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"

namespace afdo {
namespace {

constexpr double kTolerance = 0.001;

// Adds in order of size, so that the order of the inputs changes nothing.
double Dot(absl::Span<const double> a, absl::Span<const double> b) {
  std::vector<double> terms(a.size());
  std::ranges::transform(a, b, terms.begin(), std::multiplies());
  std::ranges::sort(terms);
  return std::accumulate(terms.begin(), terms.end(), 0.0);
}

bool KeepsRatios(absl::Span<const double> weights, double unit) {
  double low = 1;
  double high = 1;
  for (const double weight : weights) {
    const double error = std::round(weight / unit) / (weight / unit);
    low = std::min(low, error);
    high = std::max(high, error);
    if (high > low * (1 + kTolerance)) return false;
  }
  return true;
}

std::vector<double> InUnitsOf(double unit, absl::Span<const double> weights) {
  std::vector<double> multipliers;
  for (const double weight : weights)
    multipliers.push_back(std::max(1.0, std::round(weight / unit)));
  return multipliers;
}

}  // namespace

std::vector<double> WholeMultipliers(absl::Span<const double> weights) {
  if (weights.empty()) return {};
  const double lightest = std::ranges::min(weights);
  // Rounding is off by at most a half, so this ends by 1,001.
  int smallest = 1;
  while (!KeepsRatios(weights, lightest / smallest)) ++smallest;
  return InUnitsOf(lightest / smallest, weights);
}

bool MultipliersFit(absl::Span<const double> multipliers,
                    absl::Span<const double> samples) {
  // The compiler's counts have 61 bits.
  constexpr double kLimit = 0x1p60;
  return std::ranges::max(multipliers) <= kLimit &&
         Dot(multipliers, samples) <= kLimit;
}

std::optional<std::vector<double>> CoarseMultipliers(
    absl::Span<const double> weights, absl::Span<const double> samples) {
  const double total = Dot(weights, samples);
  for (double unit = std::ranges::max(weights);; unit /= 2) {
    std::vector<double> multipliers = InUnitsOf(unit, weights);
    if (!MultipliersFit(multipliers, samples)) return std::nullopt;
    std::vector<double> errors(weights.size());
    for (size_t i = 0; i < errors.size(); ++i)
      errors[i] = std::abs(multipliers[i] * unit - weights[i]);
    if (Dot(errors, samples) <= total * kTolerance / 2) return multipliers;
  }
}

absl::StatusOr<bool> UseWholeMultipliers(
    std::vector<InputReport>& inputs, absl::FunctionRef<absl::Status()> survey,
    absl::string_view remedy) {
  std::vector<InputReport*> used;
  std::vector<double> weights;
  bool has_fractions = false;
  for (InputReport& input : inputs) {
    if (!input.used()) continue;
    has_fractions |= input.weight.fraction != 0;
    used.push_back(&input);
    weights.push_back(input.weight.ToDouble());
  }
  if (!has_fractions) return false;
  std::optional<std::vector<double>> multipliers = WholeMultipliers(weights);
  // Below this, only counts of days of running could pass the limit.
  constexpr double kHarmless = 0x1p12;
  if (std::ranges::max(*multipliers) > kHarmless) {
    AFDO_RETURN_IF_ERROR(survey());
    std::vector<double> samples;
    samples.reserve(used.size());
    for (const InputReport* input : used)
      samples.push_back(static_cast<double>(input->samples));
    if (!MultipliersFit(*multipliers, samples))
      multipliers = CoarseMultipliers(weights, samples);
  }
  if (!multipliers) {
    return absl::OutOfRangeError(
        absl::StrCat("the counts are too large for whole multipliers in the "
                     "ratios of the weights; ",
                     remedy));
  }
  for (size_t i = 0; i < used.size(); ++i)
    used[i]->weight = {static_cast<uint64_t>((*multipliers)[i])};
  return true;
}

}  // namespace afdo
