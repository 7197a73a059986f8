#ifndef AFDO_TRANSFORM_SHAPE_H_
#define AFDO_TRANSFORM_SHAPE_H_

// Public: see docs/library.md.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afdo/formats/format.h"
#include "afdo/io/compression.h"
#include "afdo/transform/filter_functions.h"
#include "afdo/transform/fit.h"
#include "afdo/transform/rename.h"
#include "gcov_model/count.h"
#include "gcov_model/profile.h"

namespace afdo {

// How much of some kind a profile had before a step and after it.
struct Change {
  WideCount removed() const { return before > after ? before - after : 0; }
  double removed_share() const { return Share(removed(), before); }

  WideCount before = 0;
  WideCount after = 0;
};

// The sum of the call targets' counts.
WideCount CallCount(const Profile& profile);

// What one transform did.
struct StepReport {
  std::string name;  // Of the option that asks for it.
  Change functions;
  Change samples;
  Change calls;
};

// All that happens between the merge and the writer, in the order in which it
// happens. By default that is only fitting it to the compiler.
struct ShapeOptions {
  PathPrefixMap path_prefixes;
  Renames renames;
  NamePatterns keep_functions;
  NamePatterns drop_functions;
  std::optional<uint32_t> max_nesting;
  bool fit = true;
  std::optional<int> gcc;  // The release to fit to, if known.
  std::optional<size_t> max_inlined_per_location;
  std::optional<size_t> max_call_targets;
  std::optional<double> min_fraction;
  std::optional<double> coverage_percent;
  std::optional<size_t> top_functions;
  std::optional<uint64_t> size_limit;
  Compression compression = Compression::kNone;  // Counts toward the limit.
  NamePatterns strip_functions;  // Dropped after the limit on nesting.
  bool may_scale = true;         // Whether fitting may scale counts down.
  // Where `renames` came from, to warn of a file that matches nothing.
  std::vector<std::pair<std::string, Renames>> rename_files;
  RenameRules rename_rules;  // Applied after `renames`.
};

struct ShapeReport {
  std::vector<StepReport> steps;
  std::vector<Adjustment> adjustments;
  std::vector<std::string> warnings;
  std::vector<std::string> advice;  // On how to lose less.
};

// Shapes a profile that is to be written with `write`.
absl::StatusOr<ShapeReport> Shape(Profile& profile, const ShapeOptions& options,
                                  const WriteOptions& write);

}  // namespace afdo

#endif  // AFDO_TRANSFORM_SHAPE_H_
