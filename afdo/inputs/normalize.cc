#include <algorithm>
#include <cmath>
#include <numeric>

#include "absl/container/btree_map.h"
#include "absl/strings/str_cat.h"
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

// A blend must have all its sides. Only files that were given no share of their
// own, as by `hosts/*`, can stand in for each other.
absl::Status CheckSharesCanBeMet(const std::vector<InputReport>& inputs) {
  const auto side_of = [&](size_t i) {
    const InputReport& input = inputs[i];
    return std::pair(
        input.directory,
        input.directory != 0 || input.weight == Weight() ? 0 : i + 1);
  };
  absl::btree_map<std::pair<size_t, size_t>, bool> has_samples;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!inputs[i].weight.is_zero())
      has_samples[side_of(i)] |= inputs[i].used() && inputs[i].samples != 0;
  }
  for (size_t i = 0; has_samples.size() > 1 && i < inputs.size(); ++i) {
    const InputReport& input = inputs[i];
    if (input.weight.is_zero() || has_samples[side_of(i)]) continue;
    return absl::FailedPreconditionError(
        absl::StrCat(input.directory != 0 ? "the directory that holds " : "",
                     input.path, " cannot get its share of ",
                     input.weight.ToDouble(), ", since it adds nothing (",
                     input.used() ? "it has no samples" : input.left_out,
                     "); give it weight 0 to merge without it"));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status NormalizeWeights(InputSet& set) {
  AFDO_RETURN_IF_ERROR(CheckSharesCanBeMet(set.reports));
  const std::vector<Argument> arguments = GroupByArgument(set.reports);
  double samples_per_share = 0;
  std::vector<double> shares;
  const Argument* total = nullptr;
  for (const Argument& argument : arguments) {
    shares.push_back(argument.inputs[0]->weight.ToDouble());
    if (set.total && argument.inputs[0] == &set.reports[*set.total]) {
      total = &argument;
    } else {
      samples_per_share =
          std::max(samples_per_share, argument.samples / shares.back());
    }
  }
  // If a running total set the scale, it would grow with each round. But it
  // loses at most half at once, so that one short round does not flatten it.
  if (total != nullptr) {
    samples_per_share =
        samples_per_share == 0
            ? total->samples / total->inputs[0]->weight.ToDouble()
            : std::max(samples_per_share,
                       total->samples / 2 / OrderlessSum(shares));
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
