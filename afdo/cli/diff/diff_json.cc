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
Json TopJson(const Top<Item>& top, Describe describe) {
  Json items = Json::array();
  for (const Item& item : top.items) items.push_back(describe(item));
  return {{"count", top.count}, {"top", std::move(items)}};
}

}  // namespace

absl::Status PrintComparisonJson(const DiffFlags& flags,
                                 const Comparison& result) {
  const Names names(result.symbols(), !flags.no_demangle);
  Json json = {{"version", kJsonVersion},
               {"passed", flags.Accepts(result.overlap.by_position)},
               {"before", SideJson(result.before)},
               {"after", SideJson(result.after)},
               {"overlap", OverlapJson(result.overlap)}};
  for (const FunctionList& list : kFunctionLists) {
    json[list.key] = TopJson(result.*list.member, [&](SymbolId id) {
      return Joined(SymbolJson(names, id),
                    {{"before", result.before.ShareOf(id)},
                     {"after", result.after.ShareOf(id)},
                     {"change", result.ChangeOf(id)}});
    });
  }
  json["call_sites"] = TopJson(
      result.call_sites,
      [&](const CallSiteChange& site) { return CallSiteJson(site, names); });
  return PrintJson(json);
}

absl::Status PrintInputsJson(const DiffFlags& flags,
                             const std::vector<InputFit>& fits) {
  Json inputs = Json::array();
  for (const InputFit& fit : fits) {
    inputs.push_back({{"path", fit.path},
                      {"samples", Saturate(fit.samples)},
                      {"share", fit.share},
                      {"overlap", OverlapJson(fit.overlap)}});
  }
  return PrintJson({{"version", kJsonVersion},
                    {"passed", flags.Accepts(fits[0].overlap.by_position)},
                    {"inputs", std::move(inputs)}});
}

}  // namespace afdo
