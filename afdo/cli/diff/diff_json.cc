#include <ranges>

#include "afdo/cli/diff/diff_command.h"
#include "afdo/cli/report/json.h"

namespace afdo {
namespace {

JsonWriter& AddOverlap(const Overlap& overlap, JsonWriter& json) {
  return json.Key("overlap").Object("by_function", overlap.by_function,
                                    "by_position", overlap.by_position);
}

void AddCallSite(const CallSiteChange& site, const Names& names,
                 JsonWriter& json) {
  std::vector<StackFrame> frames;
  InlineStack(*site.function, site.position, SIZE_MAX, frames);
  json.Key("stack").List(
      std::views::reverse(frames), [&](const StackFrame& frame) {
        AddSymbol(names, frame.symbol, json.Open('{'))
            .Fields("line", LineOf(frame.location), "discriminator",
                    DiscriminatorOf(frame.location))
            .Close('}');
      });
  for (const auto& [key, main] :
       {std::pair("before", site.before), {"after", site.after}})
    AddSymbol(names, main.symbol, json.Key(key).Open('{'))
        .Fields("calls", main.calls, "share", main.share)
        .Close('}');
}

void AddTop(const char* key, const auto& top, JsonOutput& out,
            auto add_fields) {
  out.json().Key(key).Open('{').Fields("count", top.count);
  out.AddList("top", top.items.size(), [&](size_t index, JsonWriter& json) {
    add_fields(top.items[index], json.Open('{'));
    json.Close('}');
  });
  out.json().Close('}');
}

}  // namespace

absl::Status PrintComparisonJson(const DiffFlags& flags,
                                 const Comparison& result) {
  const Names names = NamesOf(flags, result);
  JsonOutput out(flags.jobs);
  out.json().Fields("passed", flags.Accepts(result.overlap.by_position));
  for (const auto& [key, side] :
       {std::pair("before", &result.before), {"after", &result.after}})
    AddProfileFacts(side->loaded, side->overview, side->hot_threshold,
                    out.json().Key(key).Open('{'))
        .Close('}');
  AddOverlap(result.overlap, out.json());
  for (const FunctionList& list : kFunctionLists) {
    AddTop(
        list.key, result.*list.member, out, [&](SymbolId id, JsonWriter& json) {
          AddSymbol(names, id, json)
              .Fields("before", result.before.ShareOf(id), "after",
                      result.after.ShareOf(id), "change", result.ChangeOf(id));
        });
  }
  AddTop("call_sites", result.call_sites, out,
         [&](const CallSiteChange& site, JsonWriter& json) {
           AddCallSite(site, names, json);
         });
  return out.Finish();
}

absl::Status PrintInputsJson(const DiffFlags& flags,
                             const std::vector<InputFit>& fits) {
  JsonOutput out(flags.jobs);
  out.json().Fields("passed", flags.Accepts(fits[0].overlap.by_position));
  out.AddList("inputs", fits.size(), [&](size_t index, JsonWriter& json) {
    const InputFit& fit = fits[index];
    json.Open('{').Fields("path", fit.path, "samples", Saturate(fit.samples),
                          "share", fit.share);
    AddOverlap(fit.overlap, json).Close('}');
  });
  return out.Finish();
}

}  // namespace afdo
