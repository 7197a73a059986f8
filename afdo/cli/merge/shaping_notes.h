#ifndef AFDO_CLI_MERGE_SHAPING_NOTES_H_
#define AFDO_CLI_MERGE_SHAPING_NOTES_H_

#include "afdo/cli/common/console.h"
#include "afdo/transform/shape.h"

namespace afdo {

// A line for each step and one for the adjustments, or with `verbose` for each.
void PrintShapeReport(ShapeReport& report, absl::string_view compilers,
                      bool verbose, const Console& console);

}  // namespace afdo

#endif  // AFDO_CLI_MERGE_SHAPING_NOTES_H_
