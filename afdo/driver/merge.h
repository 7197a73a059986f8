#ifndef AFDO_DRIVER_MERGE_H_
#define AFDO_DRIVER_MERGE_H_

// Public: see docs/library.md.

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "afdo/inputs/merge_input.h"
#include "afdo/merge/gcda/gcda_merge.h"
#include "afdo/transform/shape.h"

namespace afdo {

// How a profile is written. The inputs decide what is left open.
struct FormatOptions {
  std::optional<Compiler> compiler;
  std::optional<Format> format;
  bool use_md5 = false;
  bool compress_sections = false;
  bool split_layout = false;
  bool partial = false;
  bool drop_symbol_list = false;
  bool assume_flow_sensitive = false;
  // For an LLVM instrumentation profile, which is text if `format` is
  // kLlvmText.
  std::optional<int> llvm;  // The release that is to read it.
  bool sparse = false;
};

// All that afdo_merge's command line can say. An option that does not apply to
// the inputs' kind is an error.
struct MergeRequest {
  std::string output;  // "-" is standard output.
  std::vector<MergeInput> inputs;
  MergeOptions options;
  std::optional<Kind> kind;  // What the inputs must be.
  // Makes the output a running total. It is the first input, with this weight,
  // unless it does not exist yet.
  std::optional<Weight> total_weight;
  bool allow_empty = false;
  // Gates, which fail before anything is written: the part of the inputs that
  // the failure mode may skip, and of the samples that shaping may remove.
  std::optional<double> max_skipped_percent;
  std::optional<double> max_loss_percent;

  FormatOptions format;
  ShapeOptions shaping;
  GcdaScaling scaling;
  GcdaTarget target;

  std::string manifest;  // Where to write it, if anywhere.
  // What it lists as the options that were given.
  std::map<std::string, std::vector<std::string>> given_options;

  // Called when the inputs are known. Their reports fill in during the merge.
  std::function<void(const std::vector<InputReport>&, uint64_t bytes)>
      on_start = [](const auto&, uint64_t) {};
  // Called when all that is left is to put the output in place.
  std::function<void()> on_commit = [] {};
};

struct OutputReport {
  std::string format_name;
  uint64_t functions = 0;
  // The rest needs a manifest, or MergeOptions::describe_inputs.
  WideCount samples = 0;
  uint64_t size = 0;
  std::string sha256;
};

// As much as was known when the merge ended.
struct MergeReport {
  absl::Status status;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;  // How the inputs were understood.
  std::vector<InputReport> inputs;
  std::vector<IgnoredFile> ignored;
  OutputReport output;

  // For a sampled profile.
  std::shared_ptr<const Profile> profile;
  std::string compilers;  // Those that it was fitted to.
  ShapeReport shaping;

  std::vector<std::string> passed_gates;  // What each found.
};

// Merges profiles of any one kind. The output appears whole or not at all, and
// merges into one output wait for each other.
[[nodiscard]] MergeReport Merge(const MergeRequest& request);

}  // namespace afdo

#endif  // AFDO_DRIVER_MERGE_H_
