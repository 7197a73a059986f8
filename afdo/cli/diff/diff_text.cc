#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "afdo/base/printable.h"
#include "afdo/cli/diff/diff_command.h"

namespace afdo {
namespace {

// Rounded down, so that only identical profiles show 1.
std::string OverlapText(double overlap) {
  return absl::StrFormat("%.4f", std::floor(overlap * 1e4 + 1e-9) / 1e4);
}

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

void AddFunctions(const FunctionList& list, const Comparison& result,
                  const Names& names, Screen& screen) {
  const Top<SymbolId>& top = result.*list.member;
  if (top.count == 0) return;
  std::vector<Row> rows;
  for (const SymbolId id : top.items) {
    const double change = result.ChangeOf(id);
    rows.push_back({{SignedPercent(change), Percent(result.before.ShareOf(id)),
                     Percent(result.after.ShareOf(id)), names.Label(id)},
                    change < 0 ? Style::kBad : Style::kGood});
  }
  screen.Heading(Title(list.title, rows.size(), top.count));
  screen.Table({"change", "before", "after", "function"}, rows);
}

void AddCallSites(const Comparison& result, const Names& names,
                  Screen& screen) {
  const Top<CallSiteChange>& top = result.call_sites;
  if (top.count == 0) return;
  screen.Heading(Title("Call sites whose main target changed", top.items.size(),
                       top.count));
  const auto add_target = [&](const char* label, const MainTarget& target) {
    screen.Line(absl::StrFormat("    %-6s %7s of the calls, %s: %s", label,
                                Percent(target.share), Grouped(target.calls),
                                names.Label(target.symbol)));
  };
  // Sites share their stacks, so without a limit the text is quadratic.
  constexpr size_t kMostFrames = 64;
  std::vector<StackFrame> stack;
  const KindFacts& kind = FactsOf(result.after.loaded.kind);
  for (const CallSiteChange& site : top.items) {
    const char* lead = "  in ";
    if (!InlineStack(*site.function, site.position, kMostFrames, stack)) {
      screen.Line(std::exchange(lead, "   > ") +
                  names.Label(stack.back().symbol));
      screen.Line("   > ...");
      stack.pop_back();
    }
    std::ranges::reverse(stack);
    for (const auto [symbol, location] : stack) {
      const std::string place = absl::StrCat(
          kind.call_place, " ",
          LocationText(kind.has_lines ? location
                                      : MakeLocation(LineOf(location), 0)));
      screen.Line(absl::StrCat(std::exchange(lead, "   > "), place, " of ",
                               names.Label(symbol)));
    }
    add_target("before", site.before);
    add_target("after", site.after);
  }
}

void AddGate(const DiffFlags& flags, double overlap, Screen& screen) {
  if (flags.Accepts(overlap)) return;
  screen.BlankLine();
  screen.Paragraph(
      absl::StrCat("The overlap by position, ", OverlapText(overlap),
                   ", is below --min-overlap ", *flags.min_overlap),
      0, Style::kBad);
}

}  // namespace

std::vector<Fact> OverlapFacts(const Overlap& overlap) {
  return {{"Overlap",
           absl::StrCat(OverlapText(overlap.by_function), " by function, ",
                        OverlapText(overlap.by_position), " by position")}};
}

absl::Status PrintComparison(const DiffFlags& flags, const Comparison& result) {
  const Names names = NamesOf(flags, result);
  Screen screen;
  screen.Facts(
      {SideFact("Before", result.before), SideFact("After", result.after)});
  screen.Facts(OverlapFacts(result.overlap));
  screen.Facts(names.Hint());
  if (result.moved != 0) {
    screen.Facts(
        {{"Moved",
          absl::StrCat(
              Plural(result.moved, "function"),
              " to another file; --ignore-files matches by name alone")}});
  }
  for (const FunctionList& list : kFunctionLists)
    AddFunctions(list, result, names, screen);
  AddCallSites(result, names, screen);
  AddGate(flags, result.overlap.by_position, screen);
  return screen.Flush();
}

absl::Status PrintInputs(const DiffFlags& flags,
                         const std::vector<InputFit>& fits) {
  std::vector<Row> rows;
  rows.reserve(fits.size());
  for (const InputFit& fit : fits) {
    rows.push_back(
        {{OverlapText(fit.overlap.by_position),
          OverlapText(fit.overlap.by_function), Percent(fit.share), fit.path},
         flags.Accepts(fit.overlap.by_position) ? Style::kPlain : Style::kBad});
  }
  Screen screen;
  screen.Heading(
      "Each input's overlap with the sum of the others, worst first");
  screen.Table({"by position", "by function", "share", "input"}, rows);
  AddGate(flags, fits[0].overlap.by_position, screen);
  return screen.Flush();
}

}  // namespace afdo
