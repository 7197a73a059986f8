#include "afdo/transform/shape.h"

#include <functional>
#include <type_traits>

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
  const std::unique_ptr<ByteSink> sink = Compress(compression, counter);
  AFDO_RETURN_IF_ERROR(WriteProfile(profile, write, *sink).status());
  AFDO_RETURN_IF_ERROR(sink->Finish());
  return counter.size;
}

void Measure(const Profile& profile, StepReport& report,
             WideCount Change::* when) {
  WideCount calls = 0;
  for (const Function& function : profile.functions) {
    for (const Record& record : function.records)
      calls += record.count & -Count{record.is_target()};
  }
  report.functions.*when = profile.functions.size();
  report.samples.*when = SampleCount(profile);
  report.calls.*when = calls;
}

}  // namespace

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
         const auto size = [&](Profile& part) {
           return StoredSize(part, write, options.compression);
         };
         return LimitSize(profile, limit, size, jobs);
       });
  AFDO_RETURN_IF_ERROR(status);
  return report;
}

}  // namespace afdo
