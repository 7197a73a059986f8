#include <algorithm>

#include "absl/strings/str_cat.h"
#include "afdo/analysis/gcda_view.h"
#include "afdo/base/status_macros.h"
#include "afdo/cli/report/json.h"
#include "afdo/cli/show/listing.h"
#include "afdo/cli/show/show_output.h"

namespace afdo {
namespace {

void AddRanking(const char* key, const std::vector<Ranked>& ranking,
                const Names& names, JsonPrinter& printer) {
  printer.AddList(key, ranking.size(), [&](size_t index) {
    const Ranked& entry = ranking[index];
    return Joined(SymbolJson(names, entry.symbol),
                  {{"samples", Saturate(entry.samples)},
                   {"share", entry.share},
                   {"cumulative_share", entry.cumulative_share}});
  });
}

Json PercentilesJson(const std::vector<SummaryEntry>& entries) {
  Json list = Json::array();
  for (const auto& [cutoff, hot] : entries) {
    list.push_back({{"percent", cutoff / 1e4},
                    {"positions", hot.num_counts},
                    {"min_count", hot.min_count}});
  }
  return list;
}

Json SummaryJson(const Subject& subject) {
  return {{"version", kJsonVersion},
          {"profile", ProfileJson(subject.loaded, subject.overview)},
          {"percentiles",
           PercentilesJson(subject.overview.statistics.summary.entries)}};
}

Json CountersJson(const GcdaFile& file, const CounterRecord& record) {
  const CounterKind& kind = *CounterKindsOf(file.header.gcc())[record.index];
  Json json = {{"kind", std::string(kind.name)}};
  if (!kind.has_value_sites()) {
    absl::Span<const Count> counters = file.CountersOf(record);
    if (std::ranges::all_of(counters, std::logical_not())) counters = {};
    json["size"] = record.size;
    json["counters"] = std::vector<Count>(counters.begin(), counters.end());
    return json;
  }
  for (const ValueSite& site : ObservedValues(file, record, kind)) {
    Json values = Json::array();
    for (const auto [value, count] : site.values)
      values.push_back({{"value", value}, {"count", count}});
    json["sites"].push_back(
        {{"total", site.total}, {"lost", site.lost}, {"values", values}});
  }
  return json;
}

Json GcdaJson(const GcdaSelection& selection) {
  const GcdaFile& file = selection.file;
  Json json = {{"path", selection.path},     {"gcc", file.header.GccRelease()},
               {"stamp", file.header.stamp}, {"checksum", file.header.checksum},
               {"summaries", Json::array()}, {"functions", Json::array()}};
  for (const GcdaSummary& summary : file.summaries) {
    json["summaries"].push_back(
        {{"runs", summary.runs},
         {"sum_max", summary.sum_max},
         {"working_sets", PercentilesJson(WorkingSetsOf(summary))}});
  }
  for (const GcdaFunction* function : selection.functions) {
    Json records = Json::array();
    for (const CounterRecord& record : file.RecordsOf(*function))
      records.push_back(CountersJson(file, record));
    json["functions"].push_back({{"ident", function->ident},
                                 {"lineno_checksum", function->lineno_checksum},
                                 {"cfg_checksum", function->cfg_checksum},
                                 {"records", std::move(records)}});
  }
  return json;
}

// Records are too many to build as objects, and all but their names are
// numbers.
void PrintRecord(const Listing::Place& place, const Listing& listing,
                 std::string& out) {
  const Function& function = place.function;
  const Record& record = function.records[place.index];
  if (place.index == 0) {
    absl::StrAppend(&out, place.is_first ? "\n{" : ",\n{",
                    listing.spelling(record.symbol()),
                    ",\"samples\":", place.samples,
                    ",\"head_count\":", function.head_count,
                    ",\"timestamp\":", function.timestamp, ",\"records\":[\n");
  }
  absl::StrAppend(&out, "{\"kind\":\"",
                  record.is_body()     ? "body"
                  : record.is_target() ? "target"
                                       : "position",
                  "\"");
  if (place.index != 0) absl::StrAppend(&out, ",\"parent\":", record.parent);
  if (place.index != 0 && !record.is_target()) {
    absl::StrAppend(&out, ",\"line\":", LineOf(record.location),
                    ",\"discriminator\":", DiscriminatorOf(record.location));
  }
  if (!record.is_position())
    absl::StrAppend(&out, ",", listing.spelling(record.symbol()));
  if (record.is_body()) {
    absl::StrAppend(&out, ",\"samples\":", place.samples,
                    ",\"total\":", record.count);
    if (!function.extras.empty()) {
      const BodyExtras& extras = function.extras[place.index];
      absl::StrAppend(&out, ",\"checksum\":", extras.checksum,
                      ",\"attributes\":", extras.attributes);
    }
  } else {
    absl::StrAppend(&out, ",\"count\":", record.count);
  }
  out += place.index + 1 == function.records.size() ? "}]}" : "},\n";
}

// An object's text without its braces, for more fields to follow.
std::string Fields(const Json& object) {
  const std::string text = Dump(object);
  return text.substr(1, text.size() - 2);
}

}  // namespace

absl::Status PrintOverviewJson(const Subject& subject) {
  JsonPrinter printer(subject.flags.jobs);
  printer.AddFields(SummaryJson(subject));
  AddRanking("hottest", subject.Hottest(&Heat::samples), subject.names,
             printer);
  AddRanking("hottest_own", subject.Hottest(&Heat::own), subject.names,
             printer);
  return printer.Finish();
}

absl::Status PrintListingJson(const Subject& subject) {
  const std::string start = absl::StrCat("{", Fields(SummaryJson(subject)));
  if (subject.loaded.gcda) {
    AFDO_ASSIGN_OR_RETURN(const std::vector<GcdaSelection> files,
                          SelectGcda(subject));
    AFDO_RETURN_IF_ERROR(WriteStandardOutput(start + ",\"files\":["));
    for (const GcdaSelection& file : files) {
      AFDO_RETURN_IF_ERROR(WriteStandardOutput(
          (&file == files.data() ? "\n" : ",\n") + Dump(GcdaJson(file))));
    }
  } else {
    AFDO_ASSIGN_OR_RETURN(const Listing listing,
                          Listing::Select(subject, [&](SymbolId id) {
                            return Fields(SymbolJson(subject.names, id));
                          }));
    AFDO_RETURN_IF_ERROR(WriteStandardOutput(start + ",\"functions\":["));
    AFDO_RETURN_IF_ERROR(
        listing.Print([&](const Listing::Place& place, std::string& out) {
          PrintRecord(place, listing, out);
        }));
  }
  return WriteStandardOutput("\n]}\n");
}

absl::Status PrintFindingsJson(const ShowFlags& flags, const Findings& findings,
                               const Names& names) {
  JsonPrinter printer(flags.jobs);
  printer.AddFields({{"version", kJsonVersion},
                     {"path", flags.inputs[0]},
                     {"passed", findings.passed()}});
  if (const std::optional<Verdict>& verdict = findings.verdict) {
    Json problems = Json::array();
    for (const Problem& problem : verdict->problems) {
      problems.push_back({{"id", problem.id},
                          {"explanation", problem.explanation},
                          {"symbols", problem.symbols},
                          {"repairable", problem.repairable}});
    }
    printer.Open("check");
    printer.AddFields(
        {{"compiler", verdict->compiler},
         {"problems", std::move(problems)},
         {"repair", verdict->repair.empty() ? Json() : Json(verdict->repair)}});
    printer.Close();
  }
  if (const std::optional<Staleness>& staleness = findings.staleness) {
    printer.Open("binary");
    printer.AddFields({{"path", flags.binary},
                       {"matched_share", staleness->matched_share},
                       {"matched_functions", staleness->matched_functions},
                       {"missing_functions", staleness->missing_functions}});
    AddRanking("hottest_missing", staleness->hottest_missing, names, printer);
    printer.Close();
  }
  return printer.Finish();
}

}  // namespace afdo
