#include "afdo/cli/report/json.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace afdo {
namespace {

std::string Indented(const Json& json, absl::string_view line_start) {
  return absl::StrReplaceAll(Dump(json, 2), {{"\n", line_start}});
}

}  // namespace

std::string Dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

void JsonPrinter::AddKey(absl::string_view key) {
  const bool is_first = !std::exchange(has_fields_, true);
  out_.Add(absl::StrCat(is_first ? "{" : ",", line_start_, "\"", key, "\": "));
}

void JsonPrinter::AddFields(const Json& object) {
  for (const auto& field : object.items()) {
    AddKey(field.key());
    out_.Add(Indented(field.value(), line_start_));
  }
}

void JsonPrinter::AddList(const char* key, size_t size,
                          absl::FunctionRef<Json(size_t)> item) {
  constexpr size_t kAtOnce = 32;
  AddKey(key);
  const std::string item_start = line_start_ + "  ";
  std::vector<std::string> texts(jobs_);
  // `out_` keeps the error, which here only ends the work.
  ParallelPipeline((size + kAtOnce - 1) / kAtOnce, jobs_,
                   [&](size_t part, int worker) {
                     std::string text;
                     for (size_t i = part * kAtOnce;
                          i < std::min(size, (part + 1) * kAtOnce); ++i) {
                       absl::StrAppend(&text, i == 0 ? "[" : ",", item_start,
                                       Indented(item(i), item_start));
                     }
                     texts[worker] = std::move(text);
                     return absl::OkStatus();
                   },
                   [&](size_t, int worker) {
                     out_.Add(texts[worker]);
                     return out_.status();
                   })
      .IgnoreError();
  out_.Add(size == 0 ? "[]" : line_start_ + "]");
}

void JsonPrinter::Open(const char* key) {
  AddKey(key);
  line_start_ += "  ";
  has_fields_ = false;
}

void JsonPrinter::Close() {
  line_start_.resize(line_start_.size() - 2);
  out_.Add(std::exchange(has_fields_, true) ? line_start_ + "}" : "{}");
}

absl::Status JsonPrinter::Finish() {
  Close();
  out_.Add("\n");
  return out_.Flush();
}

Json Joined(Json a, const Json& b) {
  a.update(b);
  return a;
}

Json SymbolJson(const Names& names, SymbolId id) {
  // With room for the caller's fields: growing copies all that is there.
  Json::object_t fields;
  fields.reserve(8);
  fields.emplace("name", names.Name(id));
  fields.emplace("symbol", std::string(names.symbols().name(id)));
  fields.emplace("file", std::string(names.File(id)));
  return fields;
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
