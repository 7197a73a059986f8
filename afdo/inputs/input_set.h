#ifndef AFDO_INPUTS_INPUT_SET_H_
#define AFDO_INPUTS_INPUT_SET_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afdo/formats/source.h"
#include "afdo/inputs/merge_input.h"

namespace afdo {

// The profiles of one merge: for each, its source and its report.
struct InputSet {
  // Fails if a source is of another kind. That is the user's mistake and not
  // the input's, so no failure mode excuses it.
  absl::Status CheckOneKind();

  // The running total, if its effective weight is below 1.
  std::optional<size_t> fading_total() const {
    return total && reports[*total].weight.whole == 0 ? total : std::nullopt;
  }

  Kind kind = Kind::kSampled;
  std::unique_ptr<SourceContext> context = std::make_unique<SourceContext>();
  std::vector<Source> sources;
  std::vector<InputReport> reports;
  std::vector<IgnoredFile> ignored;  // Sorted.
  // The input that is also the output: a running total.
  std::optional<size_t> total;
};

// Identifies each argument, and replaces a directory that is no tree by the
// profiles under it, apart from `output`. Without `kind`, they decide it.
absl::StatusOr<InputSet> FindInputs(const std::vector<MergeInput>& arguments,
                                    const MergeOptions& options,
                                    std::optional<Kind> kind = std::nullopt,
                                    const std::string& output = "");

// Deals with the outcome of checking an input: under kAny its error is
// returned, and otherwise it is left out.
absl::Status LeaveOutIfFailed(const absl::Status& outcome, FailureMode mode,
                              InputReport& input);

}  // namespace afdo

#endif  // AFDO_INPUTS_INPUT_SET_H_
