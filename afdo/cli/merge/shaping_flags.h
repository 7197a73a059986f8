#ifndef AFDO_CLI_MERGE_SHAPING_FLAGS_H_
#define AFDO_CLI_MERGE_SHAPING_FLAGS_H_

#include "afdo/cli/common/options.h"
#include "afdo/transform/shape.h"

// The options that shape a sampled profile.

namespace afdo {

void AddShapingOptions(ShapeOptions& shape, Command& command);

}  // namespace afdo

#endif  // AFDO_CLI_MERGE_SHAPING_FLAGS_H_
