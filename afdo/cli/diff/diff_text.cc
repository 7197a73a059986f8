#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "afdo/base/printable.h"
#include "afdo/cli/diff/diff_command.h"

namespace afdo {
namespace {

std::string Title(absl::string_view title, size_t shown, size_t count) {
  if (shown == count) return absl::StrCat(title, " (", Grouped(count), ")");
  return absl::StrCat(title, " (", Grouped(shown), " of ", Grouped(count), ")");
}

Fact SideFact(const char* label, const Side& side) {
  return {label,
          absl::StrCat(side.loaded.path, ": ", side.loaded.format_name, ", ",
                       Grouped(side.overview.statistics.summary.num_functions),
                       " functions, ", Grouped(side.overview.samples), " ",
                       FactsOf(side.loaded.kind).unit, ", hot from ",
                       Grouped(side.hot_threshold))};
}

Row ChangeRow(double before, double after) {
  return {{SignedPercent(after - before), Percent(before), Percent(after)},
          after < before ? Style::kBad : Style::kGood};
}

void AddRenameFacts(const DiffReport& report, Screen& screen) {
  const std::vector<Fact> facts = RenameFacts(report);
  if (facts.empty()) return;
  if (!report.fits.empty()) screen.BlankLine();
  screen.Facts({facts[0]});
  if (facts.size() > 1) screen.Advice(facts[1]);
}

// Two profiles, with lists of up to `length` entries.
class ComparisonText {
 public:
  ComparisonText(const DiffReport& report, size_t length, Screen& screen)
      : report_(report), length_(length), screen_(screen) {}

  void Add() {
    AddFacts();
    for (const FunctionList& list : kFunctionLists) AddFunctions(list);
    AddRenamed();
    AddCallSites();
  }

 private:
  void AddFacts() {
    screen_.Facts({SideFact("Before", result_.before),
                   SideFact("After", result_.after),
                   OverlapFact(result_.overlap)});
    screen_.Facts(names_.Hint());
    if (result_.moved != 0) {
      screen_.Facts(
          {{"Moved", Plural(result_.moved, "function") +
                         " to another file; --ignore-files matches by name "
                         "alone"}});
    }
    AddRenameFacts(report_, screen_);
    if (const auto& shares = report_.matching_shares) {
      screen_.Facts(
          {{"Matching", absl::StrCat(Percent((*shares)[0]), " before and ",
                                     Percent((*shares)[1]),
                                     " after is in functions named with '",
                                     report_.flags.share_of, "'")}});
    }
  }

  // Starts a list, and returns the items to show.
  template <typename Item>
  absl::Span<const Item> Start(absl::string_view title,
                               const std::vector<Item>& items, size_t count) {
    const auto shown = absl::MakeSpan(items).subspan(0, length_);
    if (count != 0) screen_.Heading(Title(title, shown.size(), count));
    return shown;
  }

  void AddChanges(const std::vector<Row>& rows,
                  std::vector<FunctionLabel> functions) {
    if (rows.empty()) return;
    screen_.Table({"change", "before", "after", "function"}, rows,
                  std::move(functions));
  }

  void AddFunctions(const FunctionList& list) {
    const Top<SymbolId>& top = result_.*list.member;
    std::vector<Row> rows;
    std::vector<FunctionLabel> functions;
    for (const SymbolId id : Start(list.title, top.items, top.count)) {
      rows.push_back(
          ChangeRow(result_.before.ShareOf(id), result_.after.ShareOf(id)));
      functions.push_back(names_.Label(id));
    }
    AddChanges(rows, std::move(functions));
  }

  void AddRenamed() {
    const std::vector<RenamedFunction>& pairs = result_.renamed.functions;
    std::vector<Row> rows;
    std::vector<FunctionLabel> functions;
    for (const RenamedFunction& pair : Start("Renamed", pairs, pairs.size())) {
      rows.push_back(ChangeRow(result_.before.ShareOf(pair.before),
                               result_.after.ShareOf(pair.after)));
      functions.push_back(names_.Label(pair.after));
      rows.push_back({{"", "", "was"}});
      functions.push_back(names_.Label(pair.before));
    }
    AddChanges(rows, std::move(functions));
  }

  void AddTarget(const char* when, const MainTarget& target,
                 const FunctionLabel& label) {
    screen_.Line(absl::StrFormat("    %-6s %7s of the calls, %s: ", when,
                                 Percent(target.share), Grouped(target.calls)),
                 label);
  }

  void AddCallSites() {
    // Sites share their stacks, so without a limit the text is quadratic.
    const size_t most_frames = report_.flags.top ? 64 : 3;
    const Top<CallSiteChange>& top = result_.call_sites;
    const KindFacts& kind = FactsOf(result_.after.loaded.kind);
    std::vector<StackFrame> stack;
    for (const CallSiteChange& site :
         Start("Call sites whose main target changed", top.items, top.count)) {
      const char* lead = "  in ";
      if (!InlineStack(*site.function, site.position, most_frames, stack)) {
        screen_.Line(std::exchange(lead, "   > "),
                     names_.Label(stack.back().symbol));
        screen_.Line("   > ...");
        stack.pop_back();
      }
      std::ranges::reverse(stack);
      for (const auto [symbol, location] : stack) {
        const Location place =
            kind.has_lines ? location : MakeLocation(LineOf(location), 0);
        screen_.Line(absl::StrCat(std::exchange(lead, "   > "), kind.call_place,
                                  " ", LocationText(place), " of "),
                     names_.Label(symbol));
      }
      std::array targets = {names_.Label(site.before.symbol),
                            names_.Label(site.after.symbol)};
      FunctionLabel::TellApart(absl::MakeSpan(targets));
      AddTarget("before", site.before, targets[0]);
      AddTarget("after", site.after, targets[1]);
    }
  }

  const DiffReport& report_;
  const size_t length_;
  Screen& screen_;
  const Comparison& result_ = report_.comparison;
  const Names names_ = NamesOf(report_.flags, result_);
};

void AddInputs(const DiffReport& report, size_t length, Screen& screen) {
  std::vector<Row> rows;
  for (const InputFit& fit : absl::MakeSpan(report.fits).subspan(0, length)) {
    const Overlap& overlap = fit.overlap;
    rows.push_back(
        {{OverlapText(overlap.by_position), OverlapText(overlap.by_function),
          OverlapText(overlap.by_call), Percent(fit.share), fit.path},
         report.flags.gates.Accept(overlap) ? Style::kPlain : Style::kBad});
  }
  screen.Heading(
      "Each input's overlap with the sum of the others, worst first");
  screen.Table({"by position", "by function", "by call", "share", "input"},
               rows);
  if (rows.size() < report.fits.size()) {
    screen.Paragraph(absl::StrCat("and ", report.fits.size() - rows.size(),
                                  " more; --top 0 lists all"),
                     2);
  }
  AddRenameFacts(report, screen);
}

}  // namespace

absl::Status PrintText(const DiffReport& report) {
  const DiffFlags& flags = report.flags;
  const std::string reasons = ReasonsOf(report);
  const auto draw = [&](size_t length, Screen& screen) {
    if (!flags.quiet && report.fits.empty()) {
      ComparisonText(report, length, screen).Add();
    } else if (!flags.quiet) {
      AddInputs(report, flags.top || flags.full_names ? SIZE_MAX : length,
                screen);
    } else if (reasons.empty()) {
      screen.Facts({OverlapFact(report.fits.empty() ? report.comparison.overlap
                                                    : report.fits[0].overlap)});
    }
    if (!reasons.empty()) screen.Verdict(report.passed, reasons);
  };
  if (report.fits.empty() || flags.top) return PrintReport(flags, draw);
  constexpr size_t kMoreThanFit = 200;
  return Screen::PrintBriefly(flags.full_names, kMoreThanFit, draw);
}

}  // namespace afdo
