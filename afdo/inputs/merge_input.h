#ifndef AFDO_INPUTS_MERGE_INPUT_H_
#define AFDO_INPUTS_MERGE_INPUT_H_

#include <compare>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/civil_time.h"
#include "afdo/base/parallel.h"
#include "gcov_model/recording.h"
#include "gcov_model/weight.h"

// What is asked of a merge of any kind, and what it tells of its inputs.

namespace afdo {

// A profile, or a directory that stands for some.
struct MergeInput {
  std::string path;
  std::string listed_at;  // "LIST:LINE", if the path is from a list.
  Weight weight;
};

struct RecordingReport : RecordingFacts {
  std::vector<std::string> programs;  // Those that it has samples of.
  Count samples_in_programs = 0;
};

// What became of one profile or recording.
struct InputReport {
  bool used() const { return left_out.empty() && !weight.is_zero(); }

  std::string path;
  Weight weight;  // In the end the effective one, after ageing and normalizing.
  // The directory argument that stands for this file, counted from 1, or 0.
  size_t directory = 0;
  // What is left of the weight at the input's age. Above 0.
  double freshness = 1;
  // Why the input adds nothing, if so, and whether that is its own fault.
  std::string left_out;
  bool failed = false;

  // The last three need MergeOptions::describe_inputs.
  std::string format_name;
  uint64_t functions = 0;
  bool only_zeros = false;
  WideCount samples = 0;  // Before weighting.
  uint64_t size = 0;
  std::string sha256;

  // A recording's `functions` and `samples` are known only in the end. They are
  // those of its programs' profiles, and its part of them.
  std::optional<RecordingReport> recording;
};

// What a directory holds, but does not stand for.
struct IgnoredFile {
  auto operator<=>(const IgnoredFile&) const = default;

  std::string path;
  std::string reason;
};

// Ages count back from the newest input or a given day, and never from the
// clock, so that a release can be made again.
struct AgeingOptions {
  std::optional<double> half_life_days;
  std::optional<double> max_age_days;
  bool date_from_mtime = false;
  std::optional<absl::CivilDay> as_of;  // Later inputs are left out.
};

struct RecordingOptions {
  // ELF files, or directories of them. By default, each recording's command.
  std::vector<std::string> programs;
  SampleChoice choice;
  // A recording in which the programs did not run is then no bad input.
  bool allow_absence = false;
};

// When a bad input fails the merge, instead of being left out.
enum class FailureMode { kAny, kAll, kNever };

struct MergeOptions {
  int jobs = AvailableJobs();
  FailureMode failure_mode = FailureMode::kAny;
  AgeingOptions ageing;
  RecordingOptions recordings;
  // Makes weights mean shares: see normalize.h.
  bool normalize = false;
  // Takes each directory of .gcda files as one tree, whose paths are all meant.
  bool keep_paths = false;
  // Finds each input's samples, size and SHA-256.
  bool describe_inputs = false;
  // Called from any thread, once for each input, when it has been merged or
  // is known to be left out.
  std::function<void(size_t index)> on_input_done = [](size_t) {};
  // Called from any thread with the part of the work that is done, by a merge
  // that does not take one input after another.
  std::function<void(double done)> on_progress = [](double) {};

  // Whether every input must be read once before any is added.
  bool needs_survey() const {
    return normalize || failure_mode != FailureMode::kAny;
  }
};

}  // namespace afdo

#endif  // AFDO_INPUTS_MERGE_INPUT_H_
