#include <ranges>

#include "afdo/cli/diff/diff_command.h"
#include "afdo/cli/report/json.h"

namespace afdo {
namespace {

JsonWriter& AddOverlap(const Overlap& overlap, JsonWriter& json) {
  json.Key("overlap").Open('{').Fields("by_function", overlap.by_function,
                                       "by_position", overlap.by_position);
  json.Key("by_call");
  return (overlap.by_call ? json.Value(*overlap.by_call) : json.Raw("null"))
      .Close('}');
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

void AddRenamed(const DiffReport& report, const Names& names, JsonOutput& out) {
  const Comparison& result = report.comparison;
  const std::vector<RenamedFunction>& pairs = result.renamed.functions;
  out.json().Key("renamed").Open('{').Fields("count", pairs.size(), "share",
                                             result.RenamedShare(), "rule",
                                             result.renamed.rule);
  out.AddList("top", std::min(pairs.size(), report.flags.limit()),
              [&](size_t index, JsonWriter& json) {
                const auto add = [&](const char* key, const Side& side,
                                     SymbolId id) {
                  AddSymbol(names, id, json.Key(key).Open('{'))
                      .Fields("share", side.ShareOf(id))
                      .Close('}');
                };
                json.Open('{').Fields("by_rule", pairs[index].by_rule);
                add("before", result.before, pairs[index].before);
                add("after", result.after, pairs[index].after);
                json.Close('}');
              });
  out.json().Close('}');
}

void AddComparison(const DiffReport& report, const Names& names,
                   JsonOutput& out) {
  const Comparison& result = report.comparison;
  for (const auto& [key, side] :
       {std::pair("before", &result.before), {"after", &result.after}})
    AddProfileFacts(side->loaded, side->overview, side->hot_threshold,
                    out.json().Key(key).Open('{'))
        .Close('}');
  AddOverlap(result.overlap, out.json());
  if (const auto& shares = report.matching_shares) {
    out.json()
        .Key("matching_share")
        .Object("before", (*shares)[0], "after", (*shares)[1]);
  }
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
}

void AddInputs(const std::vector<InputFit>& fits, JsonOutput& out) {
  out.AddList("inputs", fits.size(), [&](size_t index, JsonWriter& json) {
    const InputFit& fit = fits[index];
    json.Open('{').Fields("path", fit.path, "samples", Saturate(fit.samples),
                          "share", fit.share);
    AddOverlap(fit.overlap, json).Close('}');
  });
}

}  // namespace

absl::Status PrintJson(const DiffReport& report) {
  const Names names = NamesOf(report.flags, report.comparison);
  JsonOutput out(report.flags.jobs);
  out.json().Fields("passed", report.passed);
  if (report.fits.empty()) {
    AddComparison(report, names, out);
  } else {
    AddInputs(report.fits, out);
  }
  AddRenamed(report, names, out);
  out.json().Key("skipped").List(report.skipped, [&](const InputReport& input) {
    out.json().Object("path", input.path, "reason", input.left_out);
  });
  return out.Finish();
}

}  // namespace afdo
