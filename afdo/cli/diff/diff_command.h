#ifndef AFDO_CLI_DIFF_DIFF_COMMAND_H_
#define AFDO_CLI_DIFF_DIFF_COMMAND_H_

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afdo/analysis/gates.h"
#include "afdo/analysis/outliers.h"
#include "afdo/cli/report/report_flags.h"
#include "afdo/cli/report/wording.h"

namespace afdo {

struct DiffFlags : ReportFlags {
  std::vector<MergeInput> inputs;
  CompareOptions compare;  // Apart from what ReportFlags has.
  OverlapGates gates;
  std::string save_renames;
};

Command DiffCommand(DiffFlags& flags);

absl::StatusOr<int> RunDiff(const DiffFlags& flags, Console& console);

// All that afdo_diff found, of which the text, JSON and page are views.
struct DiffReport {
  const DiffFlags& flags;
  // Of two sides; or, of more inputs, of the two with the most renamed.
  Comparison comparison;
  std::vector<InputFit> fits;  // Empty for two sides.
  std::vector<InputReport> skipped;
  bool passed = true;
  std::optional<std::array<double, 2>> matching_shares;  // For --share-of.
};

struct FunctionList {
  const char* key;  // In JSON.
  const char* title;
  Top<SymbolId> Comparison::* member;
};

inline constexpr std::array<FunctionList, 6> kFunctionLists = {{
    {"gained", "Gained most", &Comparison::gained},
    {"lost", "Lost most", &Comparison::lost},
    {"new", "New", &Comparison::added},
    {"gone", "Gone", &Comparison::gone},
    {"became_hot", "Became hot", &Comparison::became_hot},
    {"no_longer_hot", "No longer hot", &Comparison::no_longer_hot},
}};

// In diff_wording.cc.
Names NamesOf(const DiffFlags& flags, const Comparison& result);
Fact OverlapFact(const Overlap& overlap);
// What was renamed, and the option that joins it. Empty if nothing was.
std::vector<Fact> RenameFacts(const DiffReport& report);
// Why the gates passed or failed. Empty if there is none.
std::string ReasonsOf(const DiffReport& report);

// In diff_text.cc and diff_json.cc.
absl::Status PrintText(const DiffReport& report);
absl::Status PrintJson(const DiffReport& report);

}  // namespace afdo

#endif  // AFDO_CLI_DIFF_DIFF_COMMAND_H_
