#ifndef AFDO_CLI_DIFF_DIFF_COMMAND_H_
#define AFDO_CLI_DIFF_DIFF_COMMAND_H_

#include <array>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "afdo/analysis/outliers.h"
#include "afdo/cli/report/report_flags.h"
#include "afdo/cli/report/wording.h"

namespace afdo {

struct DiffFlags : ReportFlags {
  bool Accepts(double overlap) const {
    return overlap >= min_overlap.value_or(0);
  }

  std::optional<double> min_overlap;
  bool ignore_files = false;
};

Command DiffCommand(DiffFlags& flags);

absl::StatusOr<int> RunDiff(const DiffFlags& flags, const Console& console);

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

// In diff_text.cc.
Names NamesOf(const DiffFlags& flags, const Comparison& result);
std::vector<Fact> OverlapFacts(const Overlap& overlap);
absl::Status PrintComparison(const DiffFlags& flags, const Comparison& result);
absl::Status PrintInputs(const DiffFlags& flags,
                         const std::vector<InputFit>& fits);

// In diff_json.cc.
absl::Status PrintComparisonJson(const DiffFlags& flags,
                                 const Comparison& result);
absl::Status PrintInputsJson(const DiffFlags& flags,
                             const std::vector<InputFit>& fits);

}  // namespace afdo

#endif  // AFDO_CLI_DIFF_DIFF_COMMAND_H_
