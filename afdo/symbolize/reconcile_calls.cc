#include "afdo/symbolize/reconcile_calls.h"

#include <algorithm>

// Each factor hangs between springs: one to 1, one to where the function's
// entries equal its calls, and one for each function that it calls. The
// constants were fitted to the programs that docs/performance.md marks.

namespace afdo {
namespace {

constexpr int kRounds = 12;
constexpr double kDamping = 0.6;
constexpr double kLargestFactor = 8;
constexpr double kCallerStiffness = 2;
constexpr double kCalleeStiffness = 3;
// So many entries for each call suggest others, through a pointer.
constexpr double kSuspectRatio = 4;

// From 0 to 1, and a half at `enough`.
double Trust(double amount, double enough) {
  return amount / (amount + enough);
}
constexpr double kEnoughSamples = 50;
constexpr double kEnoughCalls = 5;
constexpr double kEnoughEntries = 0.3;

// Near the logarithm of a / b, but bounded, so that no one error pulls far.
double Gap(double a, double b) { return 2 * (a - b) / (a + b); }

struct Springs {
  void Add(double stiffness, double gap) {
    total += stiffness;
    pull += stiffness * gap;
  }
  double Move(double factor) const {
    const double step = kDamping * pull / total;
    return std::clamp(factor * (2 + step) / (2 - step), 1 / kLargestFactor,
                      kLargestFactor);
  }

  double total = 0;
  double pull = 0;
};

// How a function's entries differ from the calls to it.
struct Mismatch {
  double calls = 0;
  double gap = 0;
  double stiffness = 0;
};

void Measure(const OwnEstimate& function, double factor, Mismatch& mismatch) {
  if (mismatch.calls == 0 || function.samples == 0) return;
  const double entries = function.entries * factor;
  const double suspicion = entries / mismatch.calls / kSuspectRatio;
  mismatch.gap = Gap(mismatch.calls, entries);
  mismatch.stiffness = kCallerStiffness * Trust(mismatch.calls, kEnoughCalls) *
                       Trust(function.entries, kEnoughEntries) /
                       (1 + suspicion * suspicion);
}

}  // namespace

std::vector<double> ReconcileCalls(absl::Span<const OwnEstimate> functions,
                                   absl::Span<const EstimatedCall> calls) {
  std::vector<double> factors(functions.size(), 1);
  for (int round = 0; round < kRounds; ++round) {
    std::vector<Mismatch> mismatches(factors.size());
    for (const EstimatedCall& call : calls)
      mismatches[call.callee].calls += call.count * factors[call.caller];
    std::vector<Springs> springs(factors.size());
    for (size_t i = 0; i < factors.size(); ++i) {
      Measure(functions[i], factors[i], mismatches[i]);
      springs[i].Add(Trust(functions[i].samples, kEnoughSamples),
                     Gap(1, factors[i]));
      springs[i].Add(mismatches[i].stiffness, mismatches[i].gap);
    }
    for (const auto& [caller, callee, count] : calls) {
      const Mismatch& mismatch = mismatches[callee];
      if (mismatch.stiffness == 0) continue;
      // A call on a rare path says little about its caller.
      springs[caller].Add(kCalleeStiffness * mismatch.stiffness *
                              (count * factors[caller] / mismatch.calls) *
                              Trust(count, functions[caller].entries),
                          -mismatch.gap);
    }
    for (size_t i = 0; i < factors.size(); ++i) {
      if (functions[i].samples != 0) {
        factors[i] = springs[i].Move(factors[i]);
      } else if (functions[i].entries != 0) {
        // Any more often, and it would have been sampled.
        factors[i] = std::min(1.0, mismatches[i].calls / functions[i].entries);
      }
    }
  }
  return factors;
}

}  // namespace afdo
