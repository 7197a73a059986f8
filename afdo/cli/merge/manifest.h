#ifndef AFDO_CLI_MERGE_MANIFEST_H_
#define AFDO_CLI_MERGE_MANIFEST_H_

#include <string>
#include <vector>

#include "afdo/cli/common/options.h"
#include "afdo/merge/merge_input.h"
#include "afdo/transform/step_report.h"

namespace afdo {

struct OutputDescription {
  std::string format_name;
  uint64_t functions = 0;
  WideCount samples = 0;
  uint64_t size = 0;
  std::string sha256;
};

// The JSON that docs/manifest.md describes. It depends on what was merged and
// how, but not on the inputs' order, the threads, the clock or the output's
// name.
std::string ManifestJson(std::vector<MergeInput> inputs,
                         const std::vector<GivenOption>& options,
                         const std::vector<StepReport>& steps,
                         const OutputDescription& output);

}  // namespace afdo

#endif  // AFDO_CLI_MERGE_MANIFEST_H_
