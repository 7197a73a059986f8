#include "afdo/cli/report/json.h"

namespace afdo {

std::string Dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

absl::Status PrintJson(const Json& json) {
  return WriteStandardOutput(Dump(json, 2) + "\n");
}

Json Joined(Json a, const Json& b) {
  a.update(b);
  return a;
}

Json SymbolJson(const Names& names, SymbolId id) {
  return {{"name", names.Name(id)},
          {"symbol", std::string(names.symbols().name(id))},
          {"file", std::string(names.File(id))}};
}

Json ProfileJson(const LoadedProfile& loaded, const Overview& overview) {
  const Summary& summary = overview.statistics.summary;
  return {{"path", loaded.path},
          {"kind", loaded.gcda ? "instrumented" : "sampled"},
          {"format", loaded.FormatName()},
          {"compilers", loaded.Compilers()},
          {"functions", summary.num_functions},
          {"inlined_bodies", overview.inlined_bodies},
          {"positions", summary.num_counts},
          {"samples", Saturate(overview.samples)},
          {"max_count", summary.max_count},
          {"call_targets", overview.call_targets},
          {"calls", Saturate(overview.calls)},
          {"hot_threshold", overview.hot_threshold()}};
}

}  // namespace afdo
