#include <array>
#include <utility>

#include "afdo/base/status_macros.h"
#include "afdo/cli/show/listing.h"
#include "afdo/cli/show/show_command.h"

namespace afdo {
namespace {

constexpr std::array<absl::string_view, kRecordKinds> kKindNames = {
    R"("position")", R"("target")", R"("body")", R"("vtable")"};

void AddRanking(const char* key, const std::vector<Ranked>& ranking,
                const Names& names, JsonOutput& out) {
  out.AddList(key, ranking.size(), [&](size_t index, JsonWriter& json) {
    const Ranked& entry = ranking[index];
    AddSymbol(names, entry.symbol, json.Open('{'))
        .Fields("samples", Saturate(entry.samples), "share", entry.share,
                "cumulative_share", entry.cumulative_share)
        .Close('}');
  });
}

// `json` is in the list of functions, or after the first record in that of
// records.
void AddRecord(const Listing::Place& place, const Listing& listing,
               JsonWriter json) {
  const Function& function = place.function;
  const Record& record = function.records[place.index];
  if (place.index == 0) {
    json.Break().Open('{').Raw(listing.spelling(record.symbol()));
    json.Fields("samples", place.samples, "head_count", function.head_count,
                "timestamp", function.timestamp);
    json.Key("records").Open('[');
  }
  json.Break().Open('{').Key("kind").Raw(
      kKindNames[std::to_underlying(record.kind())]);
  if (place.index != 0) json.Fields("parent", record.parent);
  if (place.index != 0 && !record.is_target())
    json.Fields("line", LineOf(record.location), "discriminator",
                DiscriminatorOf(record.location));
  if (!record.is_position()) json.Raw(listing.spelling(record.symbol()));
  if (!record.is_body()) {
    json.Fields("count", record.count);
  } else {
    json.Fields("samples", place.samples, "total", record.count);
    if (!function.extras.empty()) {
      const BodyExtras& extras = function.extras[place.index];
      json.Fields("checksum", extras.checksum, "attributes", extras.attributes);
    }
  }
  json.Close('}');
  if (place.index + 1 == function.records.size()) json.Close(']').Close('}');
}

}  // namespace

void AddPercentiles(const std::vector<SummaryEntry>& entries,
                    JsonWriter& json) {
  json.List(entries, [&](const SummaryEntry& entry) {
    json.Object("percent", entry.cutoff / 1e4, "positions",
                entry.hot.num_counts, "min_count", entry.hot.min_count);
  });
}

void AddSummary(const Subject& subject, JsonWriter& json) {
  const Overview& overview = subject.overview;
  AddProfileFacts(subject.loaded, overview, overview.hot_threshold(),
                  json.Key("profile").Open('{'))
      .Close('}');
  if (subject.matching_share)
    json.Fields("matching_share", *subject.matching_share);
  AddPercentiles(overview.statistics.summary.entries, json.Key("percentiles"));
}

absl::Status PrintOverviewJson(const Subject& subject) {
  JsonOutput out(subject.flags.jobs);
  AddSummary(subject, out.json());
  AddRanking("hottest", subject.Hottest(&Heat::samples), subject.names, out);
  AddRanking("hottest_own", subject.Hottest(&Heat::own), subject.names, out);
  return out.Finish();
}

absl::Status ListSampledJson(const Subject& subject, JsonOutput& out) {
  AFDO_ASSIGN_OR_RETURN(
      const Listing listing, Listing::Select(subject, [&](SymbolId id) {
        std::string object;
        AddSymbol(subject.names, id, JsonWriter(object).Open('{'));
        return object.substr(1);
      }));
  out.json().Key("functions").Open('[');
  AFDO_RETURN_IF_ERROR(out.Flush());
  return listing.Print([&](const Listing::Place& place, std::string& text) {
    AddRecord(place, listing, out.json().At(place.is_first ? 0 : 1, text));
  });
}

absl::Status PrintFindingsJson(const ShowFlags& flags, const Findings& findings,
                               const Names& names) {
  JsonOutput out(flags.jobs);
  JsonWriter& json =
      out.json().Fields("path", flags.inputs[0], "passed", findings.passed());
  if (const std::optional<Verdict>& verdict = findings.verdict) {
    json.Key("check").Open('{').Fields("compiler", verdict->compiler);
    json.Key("problems").List(verdict->problems, [&](const Problem& problem) {
      json.Open('{').Fields("id", problem.id, "explanation",
                            problem.explanation);
      json.Key("symbols")
          .List(problem.symbols)
          .Fields("repairable", problem.repairable)
          .Close('}');
    });
    json.Key("repair");
    (findings.repair.empty() ? json.Raw("null") : json.Value(findings.repair))
        .Close('}');
  }
  if (const std::optional<Staleness>& staleness = findings.staleness) {
    json.Key("binary").Open('{').Fields(
        "path", flags.binary, "matched_share", staleness->matched_share,
        "matched_functions", staleness->matched_functions, "missing_functions",
        staleness->missing_functions);
    AddRanking("hottest_missing", staleness->hottest_missing, names, out);
    json.Close('}');
  }
  return out.Finish();
}

}  // namespace afdo
