#ifndef AFDO_TRANSFORM_STEP_REPORT_H_
#define AFDO_TRANSFORM_STEP_REPORT_H_

#include <string>

#include "gcov_model/count.h"

namespace afdo {

// How much of some kind a profile had before a step and after it.
struct Change {
  WideCount removed() const { return before > after ? before - after : 0; }
  double removed_share() const { return Share(removed(), before); }

  WideCount before = 0;
  WideCount after = 0;
};

// What one transform did.
struct StepReport {
  std::string name;  // Of the option that asks for it.
  Change functions;
  Change samples;
  Change calls;  // The sum of the call targets' counts.
};

}  // namespace afdo

#endif  // AFDO_TRANSFORM_STEP_REPORT_H_
