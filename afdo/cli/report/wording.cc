#include "afdo/cli/report/wording.h"

#include <cmath>
#include <deque>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "afdo/analysis/inline_graph.h"
#include "afdo/base/demangle.h"
#include "gcov_model/llvm_names.h"

namespace afdo {
namespace {

std::string Traits(const LlvmTraits& llvm) {
  return absl::StrCat(
      llvm.probe_based ? ", pseudo-probes" : "",
      llvm.context_sensitive ? ", context-sensitive" : "",
      llvm.pre_inlined ? ", pre-inlined" : "", llvm.partial ? ", partial" : "",
      llvm.hashed_names ? ", hashed names" : "",
      llvm.flow_sensitive_discriminators ? ", flow-sensitive discriminators"
                                         : "");
}

}  // namespace

std::string Percent(double share) {
  return absl::StrFormat("%.2f%%", 100 * share);
}

std::string SignedPercent(double change) {
  return absl::StrFormat("%+.2f%%", 100 * change);
}

std::string OverlapText(std::optional<double> overlap, int digits) {
  if (!overlap) return "-";
  const double steps = std::pow(10, digits);
  return absl::StrFormat("%.*f", digits,
                         std::floor((*overlap + 1e-13) * steps) / steps);
}

std::string CountAndShare(Count count, WideCount total) {
  return absl::StrCat(count, " (", Percent(Share(count, total)), ")");
}

std::string LocationText(Location location) {
  if (DiscriminatorOf(location) == 0) return absl::StrCat(LineOf(location));
  return absl::StrCat(LineOf(location), ".", DiscriminatorOf(location));
}

const Definition* Names::DefinitionOf(SymbolId id) const {
  for (const LoadedProfile* input : inputs_) {
    if (const Definition* found =
            input->names.Find(File(id), symbols_.name(id)))
      return found;
  }
  return nullptr;
}

FunctionLabel Names::Label(SymbolId id) const {
  if (const Definition* definition = DefinitionOf(id))
    return Label(*definition);
  return {Name(id), symbols_.name(id), File(id)};
}

FunctionLabel Names::Label(const Definition& definition) const {
  return {Name(definition), definition.name, definition.Place()};
}

double ShareOfMatches(const Profile& profile, const Names& names,
                      absl::string_view text) {
  const auto matches = [&](SymbolId id) {
    return names.Label(id).Contains(text);
  };
  return Share(SamplesUnder(profile, matches), SampleCount(profile));
}

std::vector<Fact> Names::Hint() const {
  if (inputs_.empty()) return {};
  for (const LoadedProfile* input : inputs_) {
    if (FactsOf(input->kind).has_names || !input->notes.empty()) return {};
  }
  return {{"Names",
           "are in the .gcno files that -ftest-coverage writes; see --notes"}};
}

std::string Names::Name(const Definition& definition) const {
  return demangle_ ? Demangle(definition.name) : definition.name;
}

std::string Names::Name(SymbolId id) const {
  if (const Definition* definition = DefinitionOf(id)) return Name(*definition);
  const absl::string_view name = symbols_.name(id);
  if (!demangle_) return std::string(name);
  if (!IsContext(name)) return Demangle(name);
  std::vector<Frame> frames = FramesOf(name);
  if (frames[0].function == name) return std::string(name);
  std::deque<std::string> texts;
  for (Frame& frame : frames)
    frame.function = texts.emplace_back(Demangle(frame.function));
  return ContextName(frames);
}

std::vector<Fact> FactsOf(const LoadedProfile& loaded,
                          const Overview& overview) {
  const Summary& summary = overview.statistics.summary;
  std::vector<Fact> facts = {
      {"Format", absl::StrCat(loaded.format_name, Traits(loaded.profile.llvm),
                              "; read by ", loaded.compilers)},
      {"Functions", Grouped(summary.num_functions)}};
  const KindFacts& kind = FactsOf(loaded.kind);
  facts.insert(facts.end(), loaded.facts.begin(), loaded.facts.end());
  if (kind.has_lines)
    facts.push_back({"Inlined bodies", Grouped(overview.inlined_bodies)});
  facts.push_back(
      {kind.unit,
       absl::StrCat(Grouped(overview.samples), " at ",
                    Grouped(summary.num_counts), " ", kind.places,
                    "; the largest count is ", Grouped(summary.max_count))});
  facts.back().label[0] = absl::ascii_toupper(kind.unit[0]);
  facts.push_back(
      {"Calls", absl::StrCat(Grouped(overview.calls), " to ",
                             Grouped(overview.call_targets), " call targets")});
  facts.push_back(
      {"Hot threshold",
       absl::StrCat(Grouped(overview.hot_threshold()),
                    "; counts from there up hold 99% of the ", kind.unit)});
  return facts;
}

}  // namespace afdo
