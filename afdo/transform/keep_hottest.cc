#include <algorithm>
#include <cmath>
#include <numeric>

#include "afdo/transform/prune.h"

namespace afdo {
namespace {

// The least count that is at least `fraction` of the sum of `heats`. The
// fraction is taken to 15 decimals, so that 0.1 of 1000 is exactly 100.
WideCount PartOfTotal(const std::vector<WideCount>& heats, double fraction) {
  constexpr uint64_t kUnit = 1'000'000'000'000'000;
  const auto parts = static_cast<uint64_t>(std::llround(fraction * kUnit));
  const WideCount total =
      std::accumulate(heats.begin(), heats.end(), WideCount{0});
  return total / kUnit * parts + (total % kUnit * parts + kUnit - 1) / kUnit;
}

}  // namespace

std::vector<WideCount> SortByHeat(Profile& profile, int jobs) {
  struct Ranked {
    WideCount heat;
    Function* function;
  };
  std::vector<Ranked> ranking(profile.functions.size());
  ForEachFunction(profile, jobs, [&](size_t index, int) {
    ranking[index] = {SampleCount(profile.functions[index]),
                      &profile.functions[index]};
  });
  std::ranges::sort(ranking, [&](const Ranked& a, const Ranked& b) {
    return a.heat != b.heat ? a.heat > b.heat
                            : profile.symbols.Less(a.function->symbol(),
                                                   b.function->symbol());
  });
  std::vector<Function> functions;
  std::vector<WideCount> heats;
  for (const Ranked& ranked : ranking) {
    functions.push_back(std::move(*ranked.function));
    heats.push_back(ranked.heat);
  }
  profile.functions = std::move(functions);
  return heats;
}

void KeepTopFunctions(Profile& profile, size_t count, int jobs) {
  if (profile.functions.size() <= count) return;
  SortByHeat(profile, jobs);
  profile.functions.resize(count);
}

void KeepCoverage(Profile& profile, double percent, int jobs) {
  const std::vector<WideCount> heats = SortByHeat(profile, jobs);
  const WideCount goal = PartOfTotal(heats, percent / 100);
  size_t count = 0;
  for (WideCount covered = 0; covered < goal;) covered += heats[count++];
  profile.functions.resize(count);
}

void DropBelowFraction(Profile& profile, double fraction, int jobs) {
  const std::vector<WideCount> heats = SortByHeat(profile, jobs);
  const WideCount least = PartOfTotal(heats, fraction);
  profile.functions.resize(std::ranges::count_if(
      heats, [&](WideCount heat) { return heat >= least; }));
}

}  // namespace afdo
