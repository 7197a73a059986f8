#ifndef AFDO_ANALYSIS_RECORDED_PROFILE_H_
#define AFDO_ANALYSIS_RECORDED_PROFILE_H_

#include <memory>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "afdo/analysis/loaded_profile.h"

namespace afdo {

class ProgramSet;

// Loads recordings against programs that are opened once.
class RecordingLoader {
 public:
  static absl::StatusOr<RecordingLoader> For(const RecordingOptions& options);

  struct Input {
    Source* source;
    InputReport* report;  // It gives the weight, and is filled in.
  };

  // The profile that a merge of `inputs` would write, under the name of the
  // first that is not left out. Threads may call it together.
  absl::StatusOr<LoadedProfile> Load(absl::Span<const Input> inputs,
                                     FailureMode failure_mode, int jobs) const;

  // Fails unless the recordings that were loaded count in one unit.
  static absl::Status CheckUnits(absl::Span<const InputReport> reports);

 private:
  RecordingOptions options_;
  std::shared_ptr<ProgramSet> programs_;
};

}  // namespace afdo

#endif  // AFDO_ANALYSIS_RECORDED_PROFILE_H_
