#include <algorithm>

#include "absl/strings/str_format.h"
#include "afdo/base/status_macros.h"
#include "afdo/driver/kinds.h"

namespace afdo {
namespace {

absl::Status Judge(const std::string& finding, double share, const char* option,
                   double limit, MergeReport& report) {
  // The margin is for rounding: 0.07 * 100 is more than 7.
  const bool passes = 100 * share <= limit * (1 + 1e-12);
  const std::string verdict =
      absl::StrFormat("%s, which is %s --%s %g", finding,
                      passes ? "within" : "above", option, limit);
  if (!passes) return absl::FailedPreconditionError(verdict);
  report.passed_gates.push_back(verdict);
  return absl::OkStatus();
}

absl::Status CheckSkipped(const MergeJob& job, double limit) {
  const std::vector<InputReport>& inputs = job.inputs.reports;
  const size_t skipped = std::ranges::count_if(inputs, &InputReport::failed);
  // Those left out on purpose, as by their age, are neither.
  const size_t wanted =
      skipped + std::ranges::count_if(inputs, &InputReport::used);
  const double share = Share(skipped, wanted);
  return Judge(absl::StrFormat("%d of %d inputs (%.4g%%) had to be skipped",
                               skipped, wanted, 100 * share),
               share, "max-skipped", limit, job.report);
}

absl::Status CheckLoss(double limit, MergeReport& report) {
  // Fitting may scale the counts between steps, so only shares can be combined.
  double lost = 0;
  double most = 0;
  std::string culprit;
  for (const StepReport& step : report.shaping.steps) {
    const double part = (1 - lost) * step.samples.removed_share();
    lost += part;
    if (part > most) culprit = ", most of all by --" + step.name;
    most = std::max(most, part);
  }
  return Judge(absl::StrFormat("shaping removed %.4g%% of the samples%s",
                               100 * lost, culprit),
               lost, "max-loss", limit, report);
}

}  // namespace

absl::Status CheckGates(const MergeJob& job) {
  if (const std::optional<double> limit = job.request.max_skipped_percent)
    AFDO_RETURN_IF_ERROR(CheckSkipped(job, *limit));
  const std::optional<double> limit = job.request.max_loss_percent;
  return limit ? CheckLoss(*limit, job.report) : absl::OkStatus();
}

}  // namespace afdo
