#include "afdo/cli/report/wording.h"

#include <deque>

#include "absl/numeric/int128.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "afdo/analysis/gcda_view.h"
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

std::string Grouped(WideCount count) {
  std::string digits = absl::StrFormat("%d", absl::uint128(count));
  for (size_t end = digits.size(); end > 3; end -= 3)
    digits.insert(end - 3, ",");
  return digits;
}

std::string Percent(double share) {
  return absl::StrFormat("%.2f%%", 100 * share);
}

std::string SignedPercent(double change) {
  return absl::StrFormat("%+.2f%%", 100 * change);
}

std::string LocationText(Location location) {
  if (DiscriminatorOf(location) == 0) return absl::StrCat(LineOf(location));
  return absl::StrCat(LineOf(location), ".", DiscriminatorOf(location));
}

std::string Names::Name(SymbolId id) const {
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

std::string Names::Label(SymbolId id) const {
  if (File(id).empty()) return Name(id);
  return absl::StrCat(Name(id), " (", File(id), ")");
}

const char* UnitOf(const LoadedProfile& loaded) {
  return loaded.gcda ? "arc counts" : "samples";
}

std::vector<Fact> FactsOf(const LoadedProfile& loaded,
                          const Overview& overview) {
  const Summary& summary = overview.statistics.summary;
  std::vector<Fact> facts = {
      {"Format", absl::StrCat(loaded.FormatName(), Traits(loaded.profile.llvm),
                              "; read by ", loaded.Compilers())},
      {"Functions", Grouped(summary.num_functions)}};
  const std::string counts = absl::StrCat(
      Grouped(overview.samples), " at ", Grouped(summary.num_counts),
      loaded.gcda ? " arcs" : " positions", "; the largest count is ",
      Grouped(summary.max_count));
  if (loaded.gcda) {
    const GcdaTotals totals = TotalsOf(*loaded.gcda);
    facts.push_back({"Files", Grouped(loaded.gcda->size())});
    facts.push_back(
        {"Runs", absl::StrCat(Grouped(totals.runs), ", with sum_max ",
                              Grouped(totals.sum_max))});
    facts.push_back({"Arc counts", counts});
  } else {
    facts.push_back({"Inlined bodies", Grouped(overview.inlined_bodies)});
    facts.push_back({"Samples", counts});
  }
  facts.push_back(
      {"Calls", absl::StrCat(Grouped(overview.calls), " to ",
                             Grouped(overview.call_targets), " call targets")});
  facts.push_back(
      {"Hot threshold", absl::StrCat(Grouped(overview.hot_threshold()),
                                     "; counts from there up hold 99% of the ",
                                     UnitOf(loaded))});
  return facts;
}

}  // namespace afdo
