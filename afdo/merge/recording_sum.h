#ifndef AFDO_MERGE_RECORDING_SUM_H_
#define AFDO_MERGE_RECORDING_SUM_H_

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "afdo/formats/source.h"
#include "afdo/inputs/merge_input.h"
#include "afdo/merge/sampled_sum.h"
#include "afdo/symbolize/address_sum.h"
#include "afdo/symbolize/program_set.h"
#include "afdo/symbolize/symbolize.h"

namespace afdo {

// Fails with `advice` unless the recordings among `inputs` count in one unit.
absl::Status CheckAlike(absl::Span<const InputReport> inputs,
                        absl::string_view advice);

// The recordings of a merge. Those of one build and one event are added by
// address, and become one term of its sum. Threads may survey or add together.
class RecordingSum {
 public:
  RecordingSum(const MergeOptions& options, std::vector<InputReport>& reports)
      : options_(options), reports_(reports), inputs_(reports.size()) {}

  // Checks the programs that were named.
  absl::Status Open();
  // Instead, takes programs that are open already, and that others may use too.
  void Use(std::shared_ptr<ProgramSet> programs) {
    programs_ = std::move(programs);
  }

  // Checks an input before its weight is known.
  absl::Status Survey(size_t index, Source& source);
  // Then, for shares, tells each report how many samples of a profile it makes.
  void EndSurvey();

  // With its report's weight.
  absl::Status Add(size_t index, Source& source);

  // Returns the compilers that built the programs. This must outlive `sum`.
  absl::StatusOr<std::set<Producer>> Finish(SampledSum& sum,
                                            std::vector<std::string>& warnings);

 private:
  struct GroupKey {
    auto operator<=>(const GroupKey&) const = default;

    std::string build_id;
    std::string path;  // Only without a build ID.
    std::string event;
    bool has_branch_stacks;
  };
  struct Group {
    const Program* program = nullptr;  // Of copies, the first by path.
    AddressSum sum;
    Amount size = 0;
    // Of the profile, for each unit of that size.
    double samples = 0;
    size_t functions = 0;
  };
  struct Contribution {
    std::optional<Attribution> held;  // A pipe can be read only once.
    std::map<GroupKey, Count> sizes;
  };

  absl::StatusOr<Attribution> Read(size_t index, Source& source);
  void AddParts(size_t index, const Attribution& attribution, Weight weight);
  // NotFound for a group that gives no function.
  absl::StatusOr<Symbolized> Take(const GroupKey& key, Group& group);
  void Describe();

  const MergeOptions& options_;
  std::vector<InputReport>& reports_;
  std::vector<Contribution> inputs_;
  std::shared_ptr<ProgramSet> programs_;
  std::mutex mutex_;
  std::map<GroupKey, Group> groups_;
  std::set<std::string> warnings_;
};

}  // namespace afdo

#endif  // AFDO_MERGE_RECORDING_SUM_H_
