#ifndef AFDO_CLI_MERGE_GCDA_FLAGS_H_
#define AFDO_CLI_MERGE_GCDA_FLAGS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "afdo/cli/common/options.h"
#include "afdo/merge/weight.h"

namespace afdo {

// The title of the options that apply only to .gcda profiles.
inline constexpr absl::string_view kGcdaGroup = "Instrumented .gcda profiles";

struct GcdaFlags {
  std::string subcommand;       // The peer's command that came first, if any.
  std::vector<Weight> weights;  // For the inputs in turn.
  std::optional<double> scale;
  std::optional<uint64_t> scale_to_max;
};

void AddGcdaOptions(GcdaFlags& flags, Command& command);

// Whether a first operand is merge, merge-stream or rewrite, and not a file.
bool IsSubcommand(absl::string_view operand);

// After gcov-tool's commands, -v means --verbose and not --version.
void RespellVerbose(int argc, char** argv);

}  // namespace afdo

#endif  // AFDO_CLI_MERGE_GCDA_FLAGS_H_
