#ifndef AFDO_MERGE_INSTR_MERGE_SOURCES_H_
#define AFDO_MERGE_INSTR_MERGE_SOURCES_H_

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afdo/inputs/input_set.h"
#include "afdo/merge/instr/sum.h"

namespace afdo::instr {

struct Merged {
  std::unique_ptr<Profile> profile = std::make_unique<Profile>();
  Losses losses;
  bool multiplied = false;  // Fractional weights became whole multipliers.
  std::optional<int> total_version;      // Of a running total that is indexed.
  std::vector<std::string> perhaps_cut;  // See FileFacts::may_be_cut.
};

// Says whether a function will be in the output, by its stored name.
using NameFilter = std::function<bool(absl::string_view)>;

// The exact weighted sum of LLVM instrumentation profiles, in any formats and
// versions. It fills in their reports. Its content does not depend on their
// order or on the number of threads, and memory follows its size and not
// theirs.
absl::StatusOr<Merged> MergeSources(
    InputSet& inputs, const MergeOptions& options,
    const NameFilter& is_wanted = [](absl::string_view) { return true; });

// One file, whose format's name goes to `report`.
absl::StatusOr<Merged> ReadProfile(Source& source, int jobs,
                                   InputReport& report);

// Such as "LLVM indexed version 12". Text has none, which is 0.
std::string VersionName(Format format, int version);

}  // namespace afdo::instr

#endif  // AFDO_MERGE_INSTR_MERGE_SOURCES_H_
