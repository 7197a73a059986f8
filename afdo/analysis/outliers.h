#ifndef AFDO_ANALYSIS_OUTLIERS_H_
#define AFDO_ANALYSIS_OUTLIERS_H_

// Public: see docs/library.md.

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afdo/analysis/compared_inputs.h"
#include "afdo/analysis/comparison.h"

namespace afdo {

// One of many inputs, against the sum of the others.
struct InputFit {
  size_t index;  // Among the profiles that the paths stand for.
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
  // `inputs` must outlive this, and tell afterwards which were left out.
  explicit OutlierFinder(ComparedInputs& inputs) : inputs_(&inputs) {}

  // The lowest overlap by position comes first.
  absl::StatusOr<std::vector<InputFit>> Run();

  // After Run(): the sum of the others, and then the input.
  absl::StatusOr<Comparison> CompareWithOthers(size_t index);

  // After Run(): of a few pairs of inputs, in the order of the arguments, the
  // one with the most renamed. A sum hides that, since it has both names.
  absl::StatusOr<Comparison> FindRenaming(const std::vector<InputFit>& fits);

 private:
  std::unique_ptr<absl::StatusOr<ComparedInputs>> owned_;
  ComparedInputs* inputs_ = nullptr;  // Null if `owned_` is an error.
};

}  // namespace afdo

#endif  // AFDO_ANALYSIS_OUTLIERS_H_
