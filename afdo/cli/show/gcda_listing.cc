
#include <algorithm>
#include <bit>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "afdo/analysis/gcda_view.h"
#include "afdo/base/status_macros.h"
#include "afdo/cli/show/show_command.h"

namespace afdo {
namespace {

using Counters = absl::Span<const Count>;

// GCC profiles only the quotient of a modulo this way, with two steps.
constexpr size_t kIntervalSize = 4;

std::string DescribeInterval(Counters site) {
  const WideCount total = WideCount{site[0]} + site[1] + site[2] + site[3];
  return absl::StrCat("0: ", CountAndShare(site[0], total),
                      ", 1: ", CountAndShare(site[1], total),
                      ", above: ", CountAndShare(site[2], total),
                      ", below: ", CountAndShare(site[3], total));
}

std::string DescribePaths(Counters words) {
  int taken = 0;
  for (const Count word : words) taken += std::popcount(word);
  return absl::StrCat(
      taken, " taken; bits ",
      absl::StrJoin(words, " ", [](std::string* out, Count word) {
        absl::StrAppendFormat(out, "%#x", word);
      }));
}

std::string DescribeSite(Counter counter, Counters site) {
  switch (counter) {
    case Counter::kInterval:
      if (site.size() != kIntervalSize) break;
      return DescribeInterval(site);
    case Counter::kPowerOfTwo:
      return absl::StrCat(CountAndShare(site[1], WideCount{site[0]} + site[1]),
                          " powers of two, ", site[0], " others");
    case Counter::kAverage:
      if (site[1] == 0) return "no values";
      return absl::StrFormat(
          "%.2f over %d values",
          static_cast<double>(static_cast<int64_t>(site[0])) /
              static_cast<double>(site[1]),
          site[1]);
    case Counter::kIor:
      if (site[0] == 0) return "no bits set";
      return absl::StrFormat("%#x, so every value is a multiple of %d", site[0],
                             site[0] & -site[0]);
    case Counter::kTimeProfile:
      if (site[0] == 0) return "never called";
      return absl::StrCat("number ", site[0], " in the order of first calls");
    case Counter::kConditions:
      return absl::StrFormat("terms seen true %#x, seen false %#x", site[0],
                             site[1]);
    case Counter::kPrimePaths:
      return DescribePaths(site);
    default:
      break;
  }
  return absl::StrJoin(site, " ");
}

const Definition* TargetOf(const Subject& subject, const CounterKind& kind,
                           int64_t value) {
  return kind.has_call_targets()
             ? subject.loaded.names.Find("", GcdaFunctionName(value))
             : nullptr;
}

std::string DescribeValues(const Subject& subject, const ValueSite& site,
                           const CounterKind& kind, const Screen& screen) {
  std::string text = absl::StrCat(site.total, " in all");
  for (const auto [value, count] : site.values) {
    const Definition* const target = TargetOf(subject, kind, value);
    absl::StrAppend(
        &text, ", ",
        target != nullptr
            ? screen.Name({subject.names.Name(*target), target->name, ""}, 0)
        : kind.has_call_targets() ? GcdaFunctionName(value)
                                  : absl::StrCat(value),
        ": ", CountAndShare(count, site.total));
  }
  return site.lost ? text + "; some values were dropped" : text;
}

void DescribeRecord(const Subject& subject, const GcdaFile& file,
                    const CounterRecord& record, const CounterKind& kind,
                    Screen& screen) {
  std::vector<std::string> sites;
  const Counters counters = file.CountersOf(record);
  if (kind.has_value_sites()) {
    for (const ValueSite& site : ObservedValues(file, record, kind))
      sites.push_back(DescribeValues(subject, site, kind, screen));
  } else if (std::ranges::all_of(counters, std::logical_not())) {
    sites.push_back(kind.counter == Counter::kTimeProfile
                        ? DescribeSite(kind.counter, {0})
                        : absl::StrCat("all zero (", record.size, ")"));
  } else {
    size_t size = counters.size();
    if (kind.counter == Counter::kInterval && size % kIntervalSize == 0) {
      size = kIntervalSize;
    } else if (kind.counter != Counter::kArcs && kind.site_size != 0) {
      size = kind.site_size;
    }
    for (size_t at = 0; at < counters.size(); at += size)
      sites.push_back(DescribeSite(kind.counter, counters.subspan(at, size)));
  }
  for (size_t i = 0; i < sites.size(); ++i) {
    screen.Paragraph(
        absl::StrCat(kind.name, sites.size() > 1 ? absl::StrCat(" ", i) : "",
                     ": ", sites[i]),
        4);
  }
}

void DescribeSummary(const GcdaSummary& summary, Screen& screen) {
  std::string text = absl::StrCat("summary: runs=", summary.runs,
                                  " sum_max=", summary.sum_max);
  if (!summary.histogram.empty()) {
    absl::StrAppendFormat(&text, " program=%#x arcs=%d sum_all=%d run_max=%d",
                          summary.checksum, summary.arcs, summary.sum_all,
                          summary.run_max);
  }
  screen.Paragraph(text, 2);
  for (const SummaryEntry& entry : WorkingSetsOf(summary)) {
    screen.Paragraph(absl::StrCat("working set ", entry.cutoff / 1e4,
                                  "%: ", entry.hot.num_counts,
                                  " arcs of at least ", entry.hot.min_count),
                     4);
  }
}

struct GcdaSelection {
  const std::string& path;
  const GcdaFile& file;
  std::vector<const GcdaFunction*> functions;  // By ident.
};

bool IsSelected(const Subject& subject, const std::string& path,
                const std::string& number) {
  const NamePatterns& patterns = subject.flags.functions;
  const Definition* const known = subject.loaded.names.Find(path, number);
  return patterns.Matches(number) ||
         (known != nullptr &&
          (patterns.Matches(known->name) || patterns.Matches(known->source)));
}

// A pattern may match a number or a path, and with notes a name or a source.
absl::StatusOr<std::vector<GcdaSelection>> SelectGcda(const Subject& subject) {
  const ShowFlags& flags = subject.flags;
  std::vector<GcdaSelection> files;
  for (const auto& [path, file] : subject.loaded.gcda) {
    const bool whole = flags.all || flags.functions.Matches(path);
    GcdaSelection selection = {path, file};
    for (const GcdaFunction& function : file.functions) {
      if (!function.placeholder &&
          (whole ||
           IsSelected(subject, path, GcdaFunctionName(file, function))))
        selection.functions.push_back(&function);
    }
    std::ranges::stable_sort(selection.functions, {}, &GcdaFunction::ident);
    if (whole || !selection.functions.empty())
      files.push_back(std::move(selection));
  }
  if (!files.empty() || flags.all) return files;
  return absl::NotFoundError(
      absl::StrCat(subject.loaded.path, ": no function matches --function",
                   subject.loaded.notes.empty()
                       ? "; .gcda files hold no names, so give a function's "
                         "number or a file's path, or with --notes the .gcno "
                         "files that -ftest-coverage writes"
                       : ""));
}

void AddCounters(const Subject& subject, const GcdaFile& file,
                 const CounterRecord& record, JsonWriter& json) {
  const CounterKind& kind = *CounterKindsOf(file.header.gcc())[record.index];
  json.Open('{').Fields("kind", kind.name);
  if (kind.has_value_sites()) {
    json.Key("sites").List(
        ObservedValues(file, record, kind), [&](const ValueSite& site) {
          json.Open('{')
              .Fields("total", site.total, "lost", site.lost)
              .Key("values");
          json.List(site.values,
                    [&](ValueCount one) {
                      json.Open('{').Fields("value", one.value, "count",
                                            one.count);
                      if (const Definition* target =
                              TargetOf(subject, kind, one.value))
                        json.Fields("name", subject.names.Name(*target));
                      json.Close('}');
                    })
              .Close('}');
        });
  } else {
    Counters counters = file.CountersOf(record);
    if (std::ranges::all_of(counters, std::logical_not())) counters = {};
    json.Fields("size", record.size).Key("counters").List(counters);
  }
  json.Close('}');
}

void AddFile(const Subject& subject, const GcdaSelection& selection,
             JsonWriter& json) {
  const GcdaFile& file = selection.file;
  json.Open('{').Fields("path", selection.path, "gcc", file.header.GccRelease(),
                        "compiler", file.header.Compiler(), "stamp",
                        file.header.stamp, "checksum", file.header.checksum);
  json.Key("summaries").List(file.summaries, [&](const GcdaSummary& summary) {
    json.Open('{').Fields("runs", summary.runs, "sum_max", summary.sum_max);
    AddPercentiles(WorkingSetsOf(summary), json.Key("working_sets"));
    json.Close('}');
  });
  json.Key("functions")
      .List(selection.functions, [&](const GcdaFunction* function) {
        const std::string number = GcdaFunctionName(file, *function);
        const Definition* const known =
            subject.loaded.names.Find(selection.path, number);
        json.Open('{').Fields(
            "name", known != nullptr ? subject.names.Name(*known) : number,
            "symbol", number, "file", selection.path);
        AddDefinition(known, json)
            .Fields("ident", function->ident, "lineno_checksum",
                    function->lineno_checksum, "cfg_checksum",
                    function->cfg_checksum);
        json.Key("records")
            .List(file.RecordsOf(*function),
                  [&](const CounterRecord& record) {
                    AddCounters(subject, file, record, json);
                  })
            .Close('}');
      });
  json.Close('}');
}

void DescribeGcda(const Subject& subject, const GcdaSelection& selection,
                  Screen& screen) {
  const GcdaFile& file = selection.file;
  screen.Heading(absl::StrFormat(
      "%s%s%s stamp=%#x checksum=%#x", selection.path,
      selection.path.empty() ? "" : ": ", file.header.Compiler(),
      file.header.stamp, file.header.checksum));
  for (const GcdaSummary& summary : file.summaries)
    DescribeSummary(summary, screen);
  const CounterKinds kinds = CounterKindsOf(file.header.gcc());
  for (const GcdaFunction* function : selection.functions) {
    std::string label = GcdaFunctionName(file, *function);
    if (const Definition* known =
            subject.loaded.names.Find(selection.path, label))
      label =
          absl::StrCat(screen.Name(subject.names.Label(*known), 0), " ", label);
    screen.Paragraph(
        absl::StrFormat("function %s lineno_checksum=%#x cfg_checksum=%#x",
                        label, function->lineno_checksum,
                        function->cfg_checksum),
        2);
    for (const CounterRecord& record : file.RecordsOf(*function))
      DescribeRecord(subject, file, record, *kinds[record.index], screen);
  }
}

}  // namespace

absl::Status ListGcda(const Subject& subject, Screen& screen) {
  AFDO_ASSIGN_OR_RETURN(const std::vector<GcdaSelection> files,
                        SelectGcda(subject));
  for (const GcdaSelection& file : files) DescribeGcda(subject, file, screen);
  return screen.Flush();
}

absl::Status ListGcdaJson(const Subject& subject, JsonOutput& out) {
  AFDO_ASSIGN_OR_RETURN(const std::vector<GcdaSelection> files,
                        SelectGcda(subject));
  out.json().Key("files").Open('[');
  for (const GcdaSelection& file : files) {
    AddFile(subject, file, out.json().Break());
    AFDO_RETURN_IF_ERROR(out.Flush());
  }
  return absl::OkStatus();
}

}  // namespace afdo
