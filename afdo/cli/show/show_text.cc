#include <algorithm>
#include <charconv>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "afdo/base/printable.h"
#include "afdo/base/status_macros.h"
#include "afdo/cli/show/listing.h"
#include "afdo/cli/show/show_command.h"

namespace afdo {
namespace {

void AddRanking(absl::string_view title, absl::Span<const Ranked> ranking,
                const char* unit, const Names& names, Screen& screen) {
  if (ranking.empty()) return;
  std::vector<Row> rows;
  std::vector<FunctionLabel> functions;
  for (const Ranked& entry : ranking) {
    rows.push_back({{Percent(entry.share), Percent(entry.cumulative_share),
                     Grouped(entry.samples)}});
    functions.push_back(names.Label(entry.symbol));
  }
  screen.Heading(title);
  screen.Table({"share", "cumul.", unit, "function"}, rows,
               std::move(functions));
}

// The numbers at the start of a line, without a check of size for each.
class LineStart {
 public:
  void Indent(size_t levels) {
    // Fills of a fixed size are far quicker than one of a variable size.
    for (size_t i = 0; i < levels; i += 16) std::memset(end_ + 2 * i, ' ', 32);
    end_ += 2 * levels;
  }
  void Add(absl::string_view text) {
    std::memcpy(end_, text.data(), text.size());
    end_ += text.size();
  }
  void Add(uint64_t number) {
    end_ = std::to_chars(end_, end_ + 20, number).ptr;
  }
  void AddUnlessZero(absl::string_view label, uint64_t number) {
    if (number == 0) return;
    Add(label);
    Add(number);
  }
  absl::string_view text() const {
    return {text_, static_cast<size_t>(end_ - text_)};
  }

  // Deeper lines give their depth as a number, or the text would be quadratic.
  static constexpr uint32_t kMostLevels = 64;

 private:
  char text_[2 * kMostLevels + 256];
  char* end_ = text_;
};

// The name comes last, so that it is what a narrow terminal cuts.
void PrintRecord(const Listing::Place& place, const Listing& listing,
                 const Names& names, const Screen& screen, std::string& out) {
  const Function& function = place.function;
  const Record& record = function.records[place.index];
  LineStart line;
  if (place.index != 0) {
    const uint32_t level = place.depth + !record.is_body() + record.is_target();
    line.Indent(std::min(level, LineStart::kMostLevels));
    if (level > LineStart::kMostLevels) {
      line.AddUnlessZero("[", level);
      line.Add("] ");
    }
    if (!record.is_target()) {
      line.Add(LineOf(record.location));
      line.AddUnlessZero(".", DiscriminatorOf(record.location));
      line.Add(": ");
    }
  }
  if (record.is_body()) {
    line.Add(place.index == 0 ? "function samples=" : "inlined samples=");
    line.Add(place.samples);
    line.AddUnlessZero(" total=", record.count);
    if (place.index == 0) {
      line.AddUnlessZero(" head=", function.head_count);
      line.AddUnlessZero(" timestamp=", function.timestamp);
    }
    if (!function.extras.empty()) {
      const BodyExtras& extras = function.extras[place.index];
      line.AddUnlessZero(" checksum=", extras.checksum);
      line.AddUnlessZero(" attributes=", extras.attributes);
    }
    line.Add(" ");
  } else {
    line.Add(record.count);
    if (record.is_target()) line.Add(" -> ");
    if (record.is_vtable()) line.Add(" using ");
  }
  out.append(line.text().data(), line.text().size());
  if (!record.is_position()) {
    // However deep it is inlined, a name still says something.
    constexpr size_t kShortestName = 24;
    const size_t used = line.text().size();
    const std::string& name = listing.spelling(record.symbol());
    if (used + name.size() <= screen.width()) {
      out += name;
    } else {
      out += screen.Name(names.Label(record.symbol()), used, kShortestName);
    }
  }
  out += '\n';
}

void AddProblems(const std::vector<Problem>& problems, size_t length,
                 Screen& screen) {
  for (const Problem& problem : problems) {
    screen.Heading(problem.id);
    screen.Paragraph(problem.explanation, 2);
    const size_t shown = std::min(problem.symbols.size(), length);
    // As they are stored, since that is what is wrong with them.
    for (size_t i = 0; i < shown; ++i)
      screen.Line("    ", {problem.symbols[i], problem.symbols[i], ""});
    if (shown < problem.symbols.size())
      screen.Paragraph(
          absl::StrCat("and ", problem.symbols.size() - shown, " more"), 4);
    if (!problem.repairable && !problem.has_advice)
      screen.Paragraph("afdo_merge cannot repair this; make the profile again.",
                       2);
  }
}

void AddStaleness(const ShowFlags& flags, const Staleness& staleness,
                  size_t length, const Names& names, Screen& screen) {
  screen.Heading(absl::StrCat("Match with ", flags.binary));
  screen.Paragraph(
      absl::StrCat(
          Percent(staleness.matched_share),
          " of the samples are in functions that it has (",
          Grouped(staleness.matched_functions), " of ",
          Grouped(staleness.matched_functions + staleness.missing_functions),
          ")"),
      2);
  AddRanking("Hottest functions that it lacks",
             absl::MakeSpan(staleness.hottest_missing).subspan(0, length),
             "samples", names, screen);
}

// What each gate found. Empty if there is none.
std::string ReasonsOf(const ShowFlags& flags, const Findings& findings) {
  std::vector<std::string> reasons;
  if (const std::optional<Verdict>& verdict = findings.verdict) {
    const std::vector<Problem>& problems = verdict->problems;
    std::string& reason = reasons.emplace_back(absl::StrCat(
        flags.inputs[0], " has ",
        problems.empty() ? "no problems" : Plural(problems.size(), "problem"),
        " for ", verdict->compiler));
    for (size_t i = 0; i < problems.size(); ++i)
      absl::StrAppend(&reason, i == 0 ? ": " : ", ", problems[i].id);
  }
  if (flags.min_match) {
    reasons.push_back(
        absl::StrCat(Percent(findings.staleness->matched_share),
                     " of the samples match ", flags.binary, ", which is ",
                     findings.matches_enough ? "at least" : "below",
                     " --min-match ", *flags.min_match));
  }
  return absl::StrJoin(reasons, "; ");
}

}  // namespace

void AddSummary(const Subject& subject, bool every_percentile, Screen& screen) {
  screen.Facts(FactsOf(subject.loaded, subject.overview));
  screen.Facts(subject.names.Hint());
  if (subject.matching_share) {
    screen.Facts({{"Matching", absl::StrCat(Percent(*subject.matching_share),
                                            " is in functions named with '",
                                            subject.flags.share_of, "'")}});
  }
  if (subject.overview.samples == 0) return;
  std::vector<Row> rows;
  for (const auto& [cutoff, hot] :
       subject.overview.statistics.summary.entries) {
    if (every_percentile || cutoff == 500'000 || cutoff == 900'000 ||
        cutoff == 990'000 || cutoff == 999'000) {
      rows.push_back({{absl::StrCat(cutoff / 1e4, "%"), Grouped(hot.num_counts),
                       Grouped(hot.min_count), ""}});
    }
  }
  const KindFacts& kind = FactsOf(subject.loaded.kind);
  screen.Heading(kind.percentiles);
  screen.Table({"share", kind.places, "smallest count", ""}, rows);
}

absl::Status PrintOverview(const Subject& subject) {
  const char* const unit = FactsOf(subject.loaded.kind).unit;
  const std::vector<Ranked> whole = subject.Hottest(&Heat::samples);
  std::vector<Ranked> own;
  if (subject.overview.inlined_bodies != 0 ||
      subject.loaded.profile.llvm.context_sensitive)
    own = subject.Hottest(&Heat::own);
  return PrintReport(subject.flags, [&](size_t length, Screen& screen) {
    screen.Heading(subject.loaded.path);
    AddSummary(subject, false, screen);
    AddRanking("Hottest functions", absl::MakeSpan(whole).subspan(0, length),
               unit, subject.names, screen);
    AddRanking("Hottest functions, with inlined copies credited to their own",
               absl::MakeSpan(own).subspan(0, length), unit, subject.names,
               screen);
  });
}

absl::Status ListSampled(const Subject& subject, Screen& screen) {
  AFDO_ASSIGN_OR_RETURN(const Listing listing,
                        Listing::Select(subject, [&](SymbolId id) {
                          return screen.Name(subject.names.Label(id), 0);
                        }));
  AFDO_RETURN_IF_ERROR(screen.Flush());
  return listing.Print([&](const Listing::Place& place, std::string& out) {
    if (place.index == 0 && (subject.flags.all || !place.is_first)) out += '\n';
    PrintRecord(place, listing, subject.names, screen, out);
  });
}

absl::Status PrintFindings(const ShowFlags& flags, const Findings& findings,
                           const Names& names) {
  const std::string reasons = ReasonsOf(flags, findings);
  return PrintReport(flags, [&](size_t length, Screen& screen) {
    if (findings.staleness && !(flags.quiet && !reasons.empty()))
      AddStaleness(flags, *findings.staleness, flags.quiet ? 0 : length, names,
                   screen);
    if (findings.verdict && !flags.quiet)
      AddProblems(findings.verdict->problems, length, screen);
    if (!findings.repair.empty() && !flags.quiet) {
      screen.Heading("To repair it:");
      screen.Command(findings.repair);
    }
    if (!reasons.empty()) screen.Verdict(findings.passed(), reasons);
  });
}

}  // namespace afdo
