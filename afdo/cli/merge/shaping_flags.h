#ifndef AFDO_CLI_MERGE_SHAPING_FLAGS_H_
#define AFDO_CLI_MERGE_SHAPING_FLAGS_H_

#include "afdo/cli/common/console.h"
#include "afdo/cli/common/options.h"
#include "afdo/transform/shape.h"

// The options that shape a sampled profile, and what they tell the user.

namespace afdo {

void AddShapingOptions(ShapeOptions& shape, Command& command);

// A line for each step and one for the adjustments, or with `verbose` for each.
void PrintShapeReport(ShapeReport& report, absl::string_view compilers,
                      bool verbose, const Console& console);

}  // namespace afdo

#endif  // AFDO_CLI_MERGE_SHAPING_FLAGS_H_
