#include <algorithm>

#include "afdo/analysis/inline_stack.h"
#include "afdo/cli/diff/diff_output.h"
#include "afdo/cli/report/json.h"

namespace afdo {
namespace {

Json OverlapJson(const Overlap& overlap) {
  return {{"by_function", overlap.by_function},
          {"by_position", overlap.by_position}};
}

Json SideJson(const Side& side) {
  return Joined(ProfileJson(side.loaded, side.overview),
                {{"hot_threshold", side.hot_threshold}});
}

Json CallSiteJson(const CallSiteChange& site, const Names& names) {
  const auto target = [&](const MainTarget& main) {
    return Joined(SymbolJson(names, main.symbol),
                  {{"calls", main.calls}, {"share", main.share}});
  };
  std::vector<StackFrame> frames;
  InlineStack(*site.function, site.position, SIZE_MAX, frames);
  std::ranges::reverse(frames);
  Json stack = Json::array();
  for (const auto [symbol, location] : frames) {
    stack.push_back(Joined(SymbolJson(names, symbol),
                           {{"line", LineOf(location)},
                            {"discriminator", DiscriminatorOf(location)}}));
  }
  return {{"stack", std::move(stack)},
          {"before", target(site.before)},
          {"after", target(site.after)}};
}

template <typename Item, typename Describe>
void AddTop(const char* key, const Top<Item>& top, JsonPrinter& printer,
            Describe describe) {
  printer.Open(key);
  printer.AddFields({{"count", top.count}});
  printer.AddList("top", top.items.size(),
                  [&](size_t index) { return describe(top.items[index]); });
  printer.Close();
}

}  // namespace

absl::Status PrintComparisonJson(const DiffFlags& flags,
                                 const Comparison& result) {
  const Names names(result.symbols(), !flags.no_demangle);
  JsonPrinter printer(flags.jobs);
  printer.AddFields({{"version", kJsonVersion},
                     {"passed", flags.Accepts(result.overlap.by_position)},
                     {"before", SideJson(result.before)},
                     {"after", SideJson(result.after)},
                     {"overlap", OverlapJson(result.overlap)}});
  for (const FunctionList& list : kFunctionLists) {
    AddTop(list.key, result.*list.member, printer, [&](SymbolId id) {
      return Joined(SymbolJson(names, id),
                    {{"before", result.before.ShareOf(id)},
                     {"after", result.after.ShareOf(id)},
                     {"change", result.ChangeOf(id)}});
    });
  }
  AddTop("call_sites", result.call_sites, printer,
         [&](const CallSiteChange& site) { return CallSiteJson(site, names); });
  return printer.Finish();
}

absl::Status PrintInputsJson(const DiffFlags& flags,
                             const std::vector<InputFit>& fits) {
  JsonPrinter printer(flags.jobs);
  printer.AddFields({{"version", kJsonVersion},
                     {"passed", flags.Accepts(fits[0].overlap.by_position)}});
  printer.AddList("inputs", fits.size(), [&](size_t index) -> Json {
    const InputFit& fit = fits[index];
    return {{"path", fit.path},
            {"samples", Saturate(fit.samples)},
            {"share", fit.share},
            {"overlap", OverlapJson(fit.overlap)}};
  });
  return printer.Finish();
}

}  // namespace afdo
