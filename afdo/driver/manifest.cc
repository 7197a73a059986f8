#include <algorithm>
#include <tuple>

#include "afdo/base/json_writer.h"
#include "afdo/base/version.h"
#include "afdo/driver/outputs.h"

namespace afdo {
namespace {

constexpr int kManifestVersion = 1;

double WeightedSamples(const InputReport& input) {
  return input.used()
             ? static_cast<double>(input.samples) * input.weight.ToDouble()
             : 0;
}

void AddRecording(const RecordingReport& recording, JsonWriter& json) {
  json.Key("recording").Open('{');
  json.Fields("event", recording.event, "branch_stacks",
              recording.has_branch_stacks, "finished", !recording.is_unfinished,
              "samples", recording.samples, "lost_samples",
              recording.lost_samples, "samples_in_programs",
              recording.samples_in_programs);
  json.Key("programs").List(recording.programs);
  json.Close('}');
}

}  // namespace

std::string ManifestJson(const MergeRequest& request,
                         const MergeReport& report) {
  std::vector<InputReport> inputs = report.inputs;
  std::ranges::sort(inputs, {}, [](const InputReport& input) {
    return std::tie(input.path, input.weight.whole, input.weight.fraction,
                    input.left_out);
  });
  double total = 0;
  for (const InputReport& input : inputs) total += WeightedSamples(input);

  std::string text;
  JsonWriter json(text, JsonWriter::kIndentedAscii);
  json.Open('{').Fields("manifest_version", kManifestVersion,
                        "afdo_merge_version", kVersion);
  json.Key("options").Open('{');
  for (const auto& [name, values] : request.given_options)
    json.Key(name).List(values);
  json.Close('}').Key("inputs").List(inputs, [&](const InputReport& input) {
    if (!input.used()) return;
    json.Open('{').Fields("path", input.path, "size", input.size, "sha256",
                          input.sha256, "format", input.format_name,
                          "functions", input.functions, "samples",
                          Saturate(input.samples));
    json.Key("weight");
    input.weight.fraction == 0 ? json.Value(input.weight.whole)
                               : json.Value(input.weight.ToDouble());
    json.Fields("share", total == 0 ? 0 : WeightedSamples(input) / total);
    if (input.recording) AddRecording(*input.recording, json);
    json.Close('}');
  });
  json.Key("skipped").List(inputs, [&](const InputReport& input) {
    if (!input.used())
      json.Object("path", input.path, "reason", input.left_out);
  });
  json.Key("ignored").List(report.ignored, [&](const IgnoredFile& file) {
    json.Object("path", file.path, "reason", file.reason);
  });
  json.Key("transforms")
      .List(report.shaping.steps, [&](const StepReport& step) {
        json.Object("name", step.name, "functions_removed",
                    Saturate(step.functions.removed()), "samples_removed",
                    Saturate(step.samples.removed()), "share_removed",
                    step.samples.removed_share(), "calls_removed",
                    Saturate(step.calls.removed()));
      });
  const OutputReport& output = report.output;
  json.Key("output")
      .Object("size", output.size, "sha256", output.sha256, "format",
              output.format_name, "functions", output.functions, "samples",
              Saturate(output.samples))
      .Close('}');
  return text + "\n";
}

}  // namespace afdo
