#include "afdo/transform/shape.h"

#include <type_traits>

#include "afdo/base/status_macros.h"
#include "afdo/formats/profile_io.h"
#include "afdo/transform/fit_counts.h"
#include "afdo/transform/fit_names.h"
#include "afdo/transform/keep_hottest.h"
#include "afdo/transform/limit_nesting.h"
#include "afdo/transform/limit_siblings.h"
#include "afdo/transform/limit_size.h"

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

// Runs steps until one fails, and records what each removes.
class StepRunner {
 public:
  explicit StepRunner(const Profile& profile) : profile_(profile) {}

  template <typename Step>
  void Run(bool wanted, const char* name, Step step) {
    if (!wanted || !status_.ok()) return;
    StepReport report = {name};
    Measure(report, &Change::before);
    if constexpr (std::is_void_v<decltype(step())>) {
      step();
    } else {
      status_ = step();
    }
    if (status_.ok()) Measure(report, &Change::after);
    reports_.push_back(std::move(report));
  }

  // For fitting, which reports adjustments instead.
  void RunUnreported(bool wanted, absl::FunctionRef<absl::Status()> step) {
    if (wanted && status_.ok()) status_ = step();
  }

  absl::StatusOr<std::vector<StepReport>> Finish() && {
    AFDO_RETURN_IF_ERROR(status_);
    return std::move(reports_);
  }

 private:
  void Measure(StepReport& report, WideCount Change::* when) const {
    WideCount samples = 0;
    WideCount calls = 0;
    for (const Function& function : profile_.functions) {
      for (const Record& record : function.records) {
        samples += record.count & -Count{record.is_position()};
        calls += record.count & -Count{record.is_target()};
      }
    }
    report.functions.*when = profile_.functions.size();
    report.samples.*when = samples;
    report.calls.*when = calls;
  }

  const Profile& profile_;
  std::vector<StepReport> reports_;
  absl::Status status_;
};

}  // namespace

absl::StatusOr<ShapeReport> Shape(Profile& profile, const ShapeOptions& options,
                                  WriteOptions& write) {
  const int jobs = write.jobs;
  const bool fit_release = options.fit && options.gcc.has_value();
  write.list_shared_names_without_file = options.fit && HasFiles(write.format);
  ShapeReport report;
  StepRunner steps(profile);

  steps.Run(!options.path_prefixes.empty(), "path-prefix-map",
            [&] { return MapPaths(profile, options.path_prefixes, jobs); });
  steps.Run(!options.renames.empty(), "rename-file",
            [&] { return RenameSymbols(profile, options.renames, jobs); });
  steps.Run(!options.keep_functions.empty(), "function", [&] {
    FilterFunctions(profile, options.keep_functions, true, jobs);
  });
  steps.Run(!options.drop_functions.empty(), "no-function", [&] {
    FilterFunctions(profile, options.drop_functions, false, jobs);
  });
  steps.Run(options.max_nesting.has_value(),
            options.max_nesting == 0U ? "flatten"
                                      : "max_inline_callsite_nesting_level",
            [&] { return LimitNesting(profile, *options.max_nesting, jobs); });

  // From here on, limits and rankings see what the compiler will see.
  const bool ranks = options.min_fraction || options.coverage_percent ||
                     options.top_functions || options.size_limit ||
                     options.max_call_targets > 0U;
  steps.RunUnreported(options.fit, [&] {
    return FitNames(profile, write.format, /*fold_clones=*/ranks, jobs,
                    report.adjustments);
  });
  steps.RunUnreported(fit_release, [&] {
    return FitDiscriminators(profile, *options.gcc, jobs, report.adjustments);
  });

  steps.Run(options.max_inlined_per_location.has_value(),
            "inline_instances_at_same_loc_cutoff", [&] {
              LimitInlinedPerLocation(profile,
                                      *options.max_inlined_per_location, jobs);
            });
  steps.Run(
      options.max_call_targets.has_value(),
      options.max_call_targets == 0U ? "drop-call-targets" : "max_call_targets",
      [&] { LimitCallTargets(profile, *options.max_call_targets, jobs); });
  steps.Run(options.min_fraction.has_value(), "sample_threshold_frac",
            [&] { DropBelowFraction(profile, *options.min_fraction, jobs); });
  steps.Run(options.coverage_percent.has_value(), "coverage",
            [&] { KeepCoverage(profile, *options.coverage_percent, jobs); });
  steps.Run(options.top_functions.has_value(), "top-functions",
            [&] { KeepTopFunctions(profile, *options.top_functions, jobs); });

  steps.RunUnreported(fit_release, [&] {
    return FitCounts(profile, *options.gcc, jobs, report.adjustments);
  });
  steps.Run(options.size_limit.has_value(), "output-size-limit", [&] {
    return LimitSize(
        profile, *options.size_limit,
        [&](Profile& part) {
          return StoredSize(part, write, options.compression);
        },
        jobs);
  });
  AFDO_ASSIGN_OR_RETURN(report.steps, std::move(steps).Finish());
  return report;
}

}  // namespace afdo
