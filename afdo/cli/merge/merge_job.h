#ifndef AFDO_CLI_MERGE_MERGE_JOB_H_
#define AFDO_CLI_MERGE_MERGE_JOB_H_

#include <memory>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "afdo/cli/common/console.h"
#include "afdo/cli/merge/manifest.h"
#include "afdo/cli/merge/merge_flags.h"
#include "afdo/io/output_file.h"

namespace afdo {

inline constexpr absl::string_view kSaturationWarning =
    "some counts reached the largest that the format holds, and were saturated";

// One run of afdo_merge, in the steps that are the same for every kind of
// profile: Start(), Merge(), and Finish() once the output is written.
class MergeJob {
 public:
  MergeJob(const MergeFlags& flags, const std::vector<GivenOption>& options,
           const Console& console)
      : flags_(flags), options_(options), console_(console) {}

  const MergeFlags& flags() const { return flags_; }
  const std::vector<GivenOption>& options() const { return options_; }
  const Console& console() const { return console_; }

  // Waits for other merges into the same output, and undoes one that was cut
  // off. Checks the inputs' paths against each other and the outputs.
  absl::Status Start(std::vector<MergeInput> inputs);

  // Before any output is written, so that a bad path changes nothing.
  absl::Status OpenManifest(bool output_is_tree);

  // Runs `merge` with options that report its progress.
  absl::Status Merge(absl::FunctionRef<absl::Status(std::vector<MergeInput>&,
                                                    const MergeOptions&)>
                         merge);

  // Fails if the output is a terminal, which binary data would garble.
  absl::Status CheckOutputTakesBinary() const;

  // Whether the output replaces one of the inputs, or is the first of a series
  // that will, and so must be durable.
  bool is_running_total() const {
    return running_total_.has_value() || starts_total_;
  }
  bool starts_total() const { return starts_total_; }
  bool wants_manifest() const { return !flags_.manifest.empty(); }

  // Writes the manifest, and makes it appear after `commit_output` succeeds.
  absl::Status Finish(const std::vector<StepReport>& steps,
                      const OutputDescription& output,
                      absl::FunctionRef<absl::Status()> commit_output);

 private:
  absl::Status CheckPaths();
  absl::Status WriteManifest(const std::string& json);
  void WarnOfLostDirectories() const;

  const MergeFlags& flags_;
  const std::vector<GivenOption>& options_;
  const Console& console_;

  std::vector<MergeInput> inputs_;
  uint64_t total_bytes_ = 0;
  FileDescriptor lock_;
  bool starts_total_ = false;
  std::optional<size_t> running_total_;  // The input that is also the output.
  std::unique_ptr<OutputFile> manifest_;
};

}  // namespace afdo

#endif  // AFDO_CLI_MERGE_MERGE_JOB_H_
