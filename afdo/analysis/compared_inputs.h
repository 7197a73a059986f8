#ifndef AFDO_ANALYSIS_COMPARED_INPUTS_H_
#define AFDO_ANALYSIS_COMPARED_INPUTS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afdo/analysis/comparison.h"
#include "afdo/analysis/recorded_profile.h"
#include "afdo/inputs/input_set.h"

namespace afdo {

// The profiles that the arguments of a comparison stand for, as for a merge.
class ComparedInputs {
 public:
  static absl::StatusOr<ComparedInputs> Find(
      const std::vector<MergeInput>& arguments, const CompareOptions& options);

  // Whether there is a before and an after: two arguments, or one with two
  // profiles.
  bool is_pair() const { return !sides_[0].empty(); }
  // A side with several profiles is their sum, as a merge makes it.
  absl::StatusOr<Comparison> ComparePair();

  // With its weight and renames. Threads may load different inputs together.
  absl::StatusOr<LoadedProfile> Load(
      size_t index, std::optional<std::string> notes = std::nullopt,
      int jobs = 1);
  // Of what Load() gives for each, so that one can be taken out again. Leaves
  // out the bad ones, if the failure mode allows. Fails if none is left.
  absl::StatusOr<LoadedProfile> Sum(const std::vector<size_t>& indices);

  // Those that are not left out, so far.
  std::vector<size_t> Used() const;
  const std::vector<InputReport>& reports() const { return inputs_.reports; }
  const std::vector<IgnoredFile>& ignored() const { return inputs_.ignored; }
  const CompareOptions& options() const { return options_; }

 private:
  // Inputs that become one profile: one of any sort, or several recordings.
  using Group = std::vector<size_t>;

  // The two halves of Load(). Only an error of the first is the input's fault.
  absl::StatusOr<LoadedProfile> Read(size_t index,
                                     std::optional<std::string> notes,
                                     int jobs);
  absl::Status Adapt(size_t index, int jobs, LoadedProfile& loaded) const;
  absl::StatusOr<LoadedProfile> ReadRecordings(const Group& group,
                                               FailureMode failure_mode,
                                               int jobs);
  // Empty if all of the group are left out.
  absl::StatusOr<std::optional<LoadedProfile>> LoadGroup(const Group& group);
  absl::StatusOr<LoadedProfile> SumOfGroups(const std::vector<Group>& groups);
  absl::StatusOr<LoadedProfile> LoadSide(size_t side);

  CompareOptions options_;
  InputSet inputs_;
  RecordingLoader recordings_;
  std::array<std::vector<size_t>, 2> sides_;
  std::array<std::string, 2> side_paths_;
};

}  // namespace afdo

#endif  // AFDO_ANALYSIS_COMPARED_INPUTS_H_
