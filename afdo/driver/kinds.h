#ifndef AFDO_DRIVER_KINDS_H_
#define AFDO_DRIVER_KINDS_H_

#include "absl/status/status.h"
#include "afdo/driver/merge.h"
#include "afdo/driver/outputs.h"
#include "afdo/inputs/input_set.h"

namespace afdo {

// What the merge of one kind works on.
struct MergeJob {
  const MergeRequest& request;
  const MergeOptions& options;
  InputSet& inputs;
  Outputs& outputs;
  MergeReport& report;
};

inline constexpr char kSaturationWarning[] =
    "some counts reached the largest that the format holds, and were saturated";

// For each kind to call before it writes its first byte.
absl::Status CheckGates(const MergeJob& job);

// Each sums the inputs and writes the output, but does not commit it.
absl::Status MergeSampled(const MergeJob& job);
absl::Status MergeGcda(const MergeJob& job);
absl::Status MergeInstr(const MergeJob& job);

// Refuses options that do not apply to the inputs' kind, and calls one of
// those.
absl::Status MergeByKind(const MergeJob& job);

}  // namespace afdo

#endif  // AFDO_DRIVER_KINDS_H_
