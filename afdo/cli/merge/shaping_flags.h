#ifndef AFDO_CLI_MERGE_SHAPING_FLAGS_H_
#define AFDO_CLI_MERGE_SHAPING_FLAGS_H_

#include "afdo/cli/common/options.h"

namespace afdo {

struct ShapingFlags {};

inline void AddShapingOptions(ShapingFlags&, Command&) {}

}  // namespace afdo

#endif  // AFDO_CLI_MERGE_SHAPING_FLAGS_H_
