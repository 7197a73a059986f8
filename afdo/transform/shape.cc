#include "afdo/transform/shape.h"

#include <functional>
#include <numeric>
#include <type_traits>

#include "absl/strings/str_format.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/profile_io.h"
#include "afdo/transform/fit.h"
#include "afdo/transform/prune.h"

namespace afdo {
namespace {

class CountingSink : public ByteSink {
 public:
  absl::Status Write(absl::string_view bytes) override {
    size += bytes.size();
    return absl::OkStatus();
  }

  uint64_t size = 0;
};

absl::StatusOr<uint64_t> StoredSize(Profile& profile, const WriteOptions& write,
                                    Compression compression) {
  CountingSink counter;
  const std::unique_ptr<ByteSink> sink =
      Compress(compression, counter, write.jobs);
  AFDO_RETURN_IF_ERROR(WriteProfile(profile, write, *sink).status());
  AFDO_RETURN_IF_ERROR(sink->Finish());
  return counter.size;
}

absl::Status LimitSize(Profile& profile, uint64_t limit, WriteOptions write,
                       Compression compression,
                       std::vector<std::string>& advice) {
  const std::vector<WideCount> heats = SortByHeat(profile, write.jobs);
  const auto size = [&](Profile& part) {
    return StoredSize(part, write, compression);
  };
  // Each try compresses anew, and the last few would gain next to nothing.
  const uint64_t slack = compression == Compression::kNone ? 0 : limit / 100;
  AFDO_ASSIGN_OR_RETURN(const size_t kept,
                        CountThatFit(profile, limit, slack, size));
  if (kept < heats.size() && write.format == Format::kLlvmExtBinary &&
      compression == Compression::kNone &&
      !std::exchange(write.compress_sections, true)) {
    const size_t more = CountThatFit(profile, limit, 0, size).value_or(0);
    const auto first = [&](size_t count) {
      return std::accumulate(heats.begin(), heats.begin() + count, WideCount{});
    };
    if (more > kept) {
      advice.push_back(absl::StrFormat(
          "With --compress-all-sections, %d functions and %.4g%% of the "
          "samples would have fit",
          more, 100 * Share(first(more), first(heats.size()))));
    }
  }
  profile.functions.resize(kept);
  return absl::OkStatus();
}

void Measure(const Profile& profile, StepReport& report,
             WideCount Change::* when) {
  report.functions.*when = profile.functions.size();
  report.samples.*when = SampleCount(profile);
  report.calls.*when = CallCount(profile);
}

}  // namespace

WideCount CallCount(const Profile& profile) {
  WideCount calls = 0;
  for (const Function& function : profile.functions) {
    for (const Record& record : function.records)
      calls += record.count & -Count{record.is_target()};
  }
  return calls;
}

absl::StatusOr<ShapeReport> Shape(Profile& profile, const ShapeOptions& options,
                                  const WriteOptions& write) {
  const int jobs = write.jobs;
  ShapeReport report;
  absl::Status status;
  // Calls `change` with the option, if that is set and no step has failed.
  const auto step = [&](const char* name, const auto& option, auto change) {
    if (!option || !status.ok()) return;
    Measure(profile, report.steps.emplace_back(StepReport{name}),
            &Change::before);
    if constexpr (std::is_void_v<decltype(change(profile, *option, jobs))>) {
      change(profile, *option, jobs);
    } else {
      status = change(profile, *option, jobs);
    }
    if (status.ok()) Measure(profile, report.steps.back(), &Change::after);
  };
  const auto if_any = [](const auto& list) {
    return list.empty() ? nullptr : &list;
  };
  // Limits and rankings must see what the compiler will see.
  const bool ranks = options.min_fraction || options.coverage_percent ||
                     options.top_functions || options.size_limit ||
                     options.max_call_targets > 0U;
  const auto fit = [&](FitStage stage) {
    if (!options.fit || !status.ok()) return;
    FitPlan plan =
        PlanFit(profile, {write.format, options.gcc, ranks}, stage, jobs);
    status = ApplyFit(plan, profile, jobs);
    ListAdjustments(plan, profile.symbols, report.adjustments);
  };
  profile.lists_shared_names_without_file = options.fit;

  if (!options.path_prefixes.empty() &&
      !MatchesAny(options.path_prefixes, profile))
    report.warnings.emplace_back("--path-prefix-map matches no source path");
  for (const auto& [path, renames] : options.rename_files) {
    if (!MatchesAny(renames, profile))
      report.warnings.push_back(path +
                                " renames nothing: no function has one of its "
                                "old names, which must be mangled");
  }

  fit(FitStage::kAliases);
  step("path-prefix-map", if_any(options.path_prefixes), MapPaths);
  step("rename-file", if_any(options.renames), RenameSymbols);
  step("rename", if_any(options.rename_rules),
       [&](Profile&, const RenameRules& rules, int) {
         if (!MatchesAny(rules, profile))
           report.warnings.push_back(ChangesNoName("rename"));
         return RenameByRules(profile, rules, jobs);
       });
  step("function", if_any(options.keep_functions),
       std::bind_front(FilterFunctions, true));
  step("no-function", if_any(options.drop_functions),
       std::bind_front(FilterFunctions, false));
  step(options.max_nesting == 0U ? "flatten"
                                 : "max_inline_callsite_nesting_level",
       options.max_nesting, LimitNesting);
  step("strip_symbols_regex", if_any(options.strip_functions),
       std::bind_front(FilterFunctions, false));
  fit(FitStage::kNames);
  fit(FitStage::kLines);
  step("inline_instances_at_same_loc_cutoff", options.max_inlined_per_location,
       LimitInlinedPerLocation);
  step(
      options.max_call_targets == 0U ? "drop-call-targets" : "max_call_targets",
      options.max_call_targets, LimitCallTargets);
  step("sample_threshold_frac", options.min_fraction, DropBelowFraction);
  step("coverage", options.coverage_percent, KeepCoverage);
  step("top-functions", options.top_functions, KeepTopFunctions);
  if (options.may_scale) fit(FitStage::kScale);
  fit(FitStage::kCounts);
  step("output-size-limit", options.size_limit,
       [&](Profile&, uint64_t limit, int) {
         return LimitSize(profile, limit, write, options.compression,
                          report.advice);
       });
  AFDO_RETURN_IF_ERROR(status);
  return report;
}

}  // namespace afdo
