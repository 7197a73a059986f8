#include "afdo/driver/kinds.h"

#include <array>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace afdo {
namespace {

using enum Kind;

constexpr std::array<absl::Status (*)(const MergeJob&), kKinds.size()> kMerges =
    {MergeSampled, MergeGcda, MergeInstr};

struct KindOption {
  const char* name;
  bool given;
  std::vector<Kind> kinds;
};

// The options that only some kinds have.
std::vector<KindOption> KindOptions(const MergeRequest& request) {
  const FormatOptions& format = request.format;
  const ShapeOptions& shaping = request.shaping;
  return {
      {"format", format.format || format.compiler, {kSampled, kInstr}},
      {"use-md5", format.use_md5, {kSampled}},
      {"compress-all-sections", format.compress_sections, {kSampled}},
      {"split-layout", format.split_layout, {kSampled}},
      {"gen-partial-profile", format.partial, {kSampled}},
      {"drop-profile-symbol-list", format.drop_symbol_list, {kSampled}},
      {"profile-isfs", format.assume_flow_sensitive, {kSampled}},
      {"gcc", shaping.gcc.has_value(), {kSampled}},
      {"program", !request.options.recordings.programs.empty(), {kSampled}},
      {"event", !request.options.recordings.choice.event.empty(), {kSampled}},
      {"verbatim", !shaping.fit, {kSampled}},
      {"path-prefix-map", !shaping.path_prefixes.empty(), {kSampled, kGcda}},
      {"rename-file", !shaping.renames.empty(), {kSampled, kInstr}},
      {"rename", !shaping.rename_rules.empty(), {kSampled, kInstr}},
      {"max-loss", request.max_loss_percent.has_value(), {kSampled, kInstr}},
      {"function", !shaping.keep_functions.empty(), {kSampled, kInstr}},
      {"no-function", !shaping.drop_functions.empty(), {kSampled, kInstr}},
      {"flatten", shaping.max_nesting == 0U, {kSampled}},
      {"max_inline_callsite_nesting_level",
       shaping.max_nesting > 0U,
       {kSampled}},
      {"strip_symbols_regex", !shaping.strip_functions.empty(), {kSampled}},
      {"inline_instances_at_same_loc_cutoff",
       shaping.max_inlined_per_location.has_value(),
       {kSampled}},
      {"drop-call-targets", shaping.max_call_targets == 0U, {kSampled}},
      {"max_call_targets", shaping.max_call_targets > 0U, {kSampled}},
      {"sample_threshold_frac", shaping.min_fraction.has_value(), {kSampled}},
      {"coverage", shaping.coverage_percent.has_value(), {kSampled}},
      {"top-functions", shaping.top_functions.has_value(), {kSampled}},
      {"output-size-limit", shaping.size_limit.has_value(), {kSampled}},
      {"for-build", !request.target.build.empty(), {kGcda}},
      {"keep-paths", request.options.keep_paths, {kGcda}},
      {"scale", request.scaling.scale.has_value(), {kGcda}},
      {"scale-to-max", request.scaling.hottest_arc.has_value(), {kGcda}},
      {"llvm", format.llvm.has_value(), {kInstr}},
      {"sparse", format.sparse, {kInstr}},
  };
}

}  // namespace

absl::Status MergeByKind(const MergeJob& job) {
  const Kind kind = job.inputs.kind;
  for (const KindOption& option : KindOptions(job.request)) {
    if (!option.given || std::ranges::contains(option.kinds, kind)) continue;
    const auto name = [](std::string* out, Kind one) {
      *out += FactsOf(one).many;
    };
    return absl::InvalidArgumentError(
        absl::StrCat("--", option.name, " is only for ",
                     absl::StrJoin(option.kinds, " and ", name),
                     ", and has no meaning for ", FactsOf(kind).many));
  }
  return kMerges[std::to_underlying(kind)](job);
}

}  // namespace afdo
