#include <algorithm>
#include <cmath>
#include <numeric>

#include "absl/container/btree_map.h"
#include "afdo/base/status_macros.h"
#include "afdo/inputs/weigh_inputs.h"

namespace afdo {
namespace {

struct Argument {
  std::vector<InputReport*> inputs;
  double samples = 0;
};

// Floating-point addition depends on order; the result must not.
double OrderlessSum(std::vector<double> terms) {
  std::ranges::sort(terms);
  return std::accumulate(terms.begin(), terms.end(), 0.0);
}

std::vector<Argument> GroupByArgument(std::vector<InputReport>& inputs) {
  std::vector<Argument> arguments;
  absl::btree_map<size_t, std::vector<InputReport*>> directories;
  for (InputReport& input : inputs) {
    if (!input.used()) continue;
    if (input.directory != 0) {
      directories[input.directory].push_back(&input);
    } else {
      arguments.push_back({{&input}, static_cast<double>(input.samples)});
    }
  }
  for (auto& [directory, files] : directories) {
    double freshest = 0;
    for (const InputReport* file : files)
      freshest = std::max(freshest, file->freshness);
    std::vector<double> samples;
    for (InputReport* file : files) {
      file->freshness /= freshest;
      samples.push_back(static_cast<double>(file->samples) * file->freshness);
    }
    arguments.push_back({std::move(files), OrderlessSum(std::move(samples))});
  }
  return arguments;
}

// 3.0000000000000004 is an artefact of the divisions, and integers are exact.
double SnapToWhole(double factor) {
  const double whole = std::round(factor);
  return std::abs(factor - whole) < factor * 1e-14 ? whole : factor;
}

}  // namespace

absl::Status NormalizeWeights(std::vector<InputReport>& inputs) {
  const std::vector<Argument> arguments = GroupByArgument(inputs);
  double samples_per_share = 0;
  std::vector<double> shares;
  for (const Argument& argument : arguments) {
    shares.push_back(argument.inputs[0]->weight.ToDouble());
    samples_per_share =
        std::max(samples_per_share, argument.samples / shares.back());
  }
  samples_per_share =
      std::min(samples_per_share, 0x1p62 / OrderlessSum(std::move(shares)));
  for (const Argument& argument : arguments) {
    for (InputReport* input : argument.inputs) {
      const double factor =
          argument.samples == 0
              ? 1
              : input->weight.ToDouble() * samples_per_share / argument.samples;
      AFDO_ASSIGN_OR_RETURN(
          input->weight,
          Weight().Times(SnapToWhole(factor * input->freshness)));
    }
  }
  return absl::OkStatus();
}

}  // namespace afdo
