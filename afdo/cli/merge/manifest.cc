#include "afdo/cli/merge/manifest.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <tuple>

#include "afdo/cli/common/program.h"
#include "afdo/cli/merge/merge_flags.h"

namespace afdo {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kManifestVersion = 1;

double WeightedSamples(const MergeInput& input) {
  return input.used()
             ? static_cast<double>(input.samples) * input.weight.ToDouble()
             : 0;
}

Json WeightJson(Weight weight) {
  return weight.fraction == 0 ? Json(weight.whole) : Json(weight.ToDouble());
}

// Inputs have their own section, and general options do not change the output.
Json OptionsJson(const std::vector<GivenOption>& options) {
  std::map<std::string, std::vector<std::string>> values;
  for (const GivenOption& option : options) {
    if (option.group != kGeneralGroup && option.group != kInputsGroup) {
      values[option.name].push_back(option.value);
    }
  }
  return values;
}

}  // namespace

std::string ManifestJson(std::vector<MergeInput> inputs,
                         const std::vector<GivenOption>& options,
                         const std::vector<StepReport>& steps,
                         const OutputDescription& output) {
  std::ranges::sort(inputs, {}, [](const MergeInput& input) {
    return std::tie(input.path, input.weight.whole, input.weight.fraction,
                    input.left_out);
  });
  double total = 0;
  for (const MergeInput& input : inputs) total += WeightedSamples(input);

  Json used = Json::array();
  Json skipped = Json::array();
  for (const MergeInput& input : inputs) {
    if (!input.used()) {
      skipped.push_back({{"path", input.path}, {"reason", input.left_out}});
      continue;
    }
    used.push_back(
        {{"path", input.path},
         {"size", input.size},
         {"sha256", input.sha256},
         {"format", input.format_name},
         {"functions", input.functions},
         {"samples", Saturate(input.samples)},
         {"weight", WeightJson(input.weight)},
         {"share", total == 0 ? 0 : WeightedSamples(input) / total}});
  }
  Json transforms = Json::array();
  for (const StepReport& step : steps) {
    transforms.push_back(
        {{"name", step.name},
         {"functions_removed", Saturate(step.functions.removed())},
         {"samples_removed", Saturate(step.samples.removed())},
         {"share_removed", step.samples.removed_share()},
         {"calls_removed", Saturate(step.calls.removed())}});
  }
  const Json manifest = {{"manifest_version", kManifestVersion},
                         {"afdo_merge_version", std::string(kVersion)},
                         {"options", OptionsJson(options)},
                         {"inputs", std::move(used)},
                         {"skipped", std::move(skipped)},
                         {"transforms", std::move(transforms)},
                         {"output",
                          {{"size", output.size},
                           {"sha256", output.sha256},
                           {"format", output.format_name},
                           {"functions", output.functions},
                           {"samples", Saturate(output.samples)}}}};
  return manifest.dump(2, ' ', /*ensure_ascii=*/true,
                       Json::error_handler_t::replace) +
         "\n";
}

}  // namespace afdo
