#include "afdo/cli/report/json.h"

namespace afdo {

JsonOutput::JsonOutput(int jobs, JsonWriter::Layout layout)
    : jobs_(jobs), json_(text_, layout) {
  // Raised when a field is removed or changes its meaning.
  constexpr int kVersion = 1;
  json_.Open('{').Fields("version", kVersion);
}

void JsonOutput::AddList(
    const char* key, size_t size,
    absl::FunctionRef<void(size_t, JsonWriter&)> write_item) {
  constexpr size_t kAtOnce = 32;
  json_.Key(key).Open('[');
  out_.Add(std::exchange(text_, ""));
  std::vector<std::string> texts(jobs_);
  const auto produce = [&](size_t part, int worker) {
    std::string text;
    JsonWriter json = json_.At(part, text);
    for (size_t i = part * kAtOnce; i < std::min(size, (part + 1) * kAtOnce);
         ++i)
      write_item(i, json);
    texts[worker] = std::move(text);
    return absl::OkStatus();
  };
  // `out_` keeps the error, which here only ends the work.
  ParallelPipeline((size + kAtOnce - 1) / kAtOnce, jobs_, produce,
                   [&](size_t, int worker) {
                     out_.Add(texts[worker]);
                     return out_.status();
                   })
      .IgnoreError();
  json_ = json_.At(size, text_);
  json_.Close(']');
}

absl::Status JsonOutput::Flush() {
  out_.Add(std::exchange(text_, ""));
  return out_.Flush();
}

absl::Status JsonOutput::Finish() {
  json_.Close('}');
  text_ += '\n';
  return Flush();
}

JsonWriter& AddSymbol(const Names& names, SymbolId id, JsonWriter& json) {
  json.Fields("name", names.Name(id), "symbol", names.symbols().name(id),
              "file", names.File(id));
  return AddDefinition(names.DefinitionOf(id), json);
}

JsonWriter& AddDefinition(const Definition* definition, JsonWriter& json) {
  if (definition == nullptr) return json;
  return json.Fields("linkage_name", definition->name, "source",
                     definition->source, "source_line", definition->line);
}

JsonWriter& AddProfileFacts(const LoadedProfile& loaded,
                            const Overview& overview, Count hot_threshold,
                            JsonWriter& json) {
  const Summary& summary = overview.statistics.summary;
  return json.Fields(
      "path", loaded.path, "kind", FactsOf(loaded.kind).id, "format",
      loaded.format_name, "compilers", loaded.compilers, "functions",
      summary.num_functions, "inlined_bodies", overview.inlined_bodies,
      "positions", summary.num_counts, "samples", Saturate(overview.samples),
      "max_count", summary.max_count, "call_targets", overview.call_targets,
      "calls", Saturate(overview.calls), "hot_threshold", hot_threshold);
}

}  // namespace afdo
