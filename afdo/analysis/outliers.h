#ifndef AFDO_ANALYSIS_OUTLIERS_H_
#define AFDO_ANALYSIS_OUTLIERS_H_

// Public: see docs/library.md.

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afdo/analysis/comparison.h"

namespace afdo {

// One of many inputs, against the sum of the others.
struct InputFit {
  size_t index;  // Among the paths.
  std::string path;
  std::vector<std::string> warnings;
  WideCount samples = 0;
  double share = 0;  // Of all inputs' samples.
  Overlap overlap;
};

// Finds the inputs that are unlike the rest. It reads each one twice, and holds
// only their sum and what is being read, apart from pipes, which are kept.
class OutlierFinder {
 public:
  OutlierFinder(const std::vector<std::string>& paths,
                const CompareOptions& options);

  // The lowest overlap by position comes first.
  absl::StatusOr<std::vector<InputFit>> Run();

  // After Run(): the sum of the others, and then the input.
  absl::StatusOr<Comparison> CompareWithOthers(size_t index);

 private:
  absl::StatusOr<LoadedProfile> Load(
      size_t index, std::optional<std::string> notes = std::nullopt);
  absl::StatusOr<LoadedProfile> Sum(std::optional<size_t> without);

  CompareOptions options_;
  SourceContext context_;
  std::vector<Source> sources_;
};

}  // namespace afdo

#endif  // AFDO_ANALYSIS_OUTLIERS_H_
