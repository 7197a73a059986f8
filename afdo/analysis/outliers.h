#ifndef AFDO_ANALYSIS_OUTLIERS_H_
#define AFDO_ANALYSIS_OUTLIERS_H_

#include <memory>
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
  WideCount samples = 0;
  double share = 0;  // Of all inputs' samples.
  Overlap overlap;
};

// Finds the inputs that are unlike the rest. It reads each one twice, and holds
// only their sum and what is being read, apart from pipes, which are kept.
class OutlierFinder {
 public:
  OutlierFinder(std::vector<std::string> paths, const CompareOptions& options)
      : paths_(std::move(paths)), options_(options), held_(paths_.size()) {}

  // The lowest overlap by position comes first.
  absl::StatusOr<std::vector<InputFit>> Run();

  // After Run(): the sum of the others, and then the input.
  absl::StatusOr<Comparison> CompareWithOthers(size_t index);

 private:
  absl::StatusOr<LoadedProfile> Load(size_t index);
  absl::StatusOr<LoadedProfile> Sum(std::optional<size_t> without);

  std::vector<std::string> paths_;
  CompareOptions options_;
  std::vector<std::unique_ptr<LoadedProfile>> held_;
};

}  // namespace afdo

#endif  // AFDO_ANALYSIS_OUTLIERS_H_
