#ifndef AFDO_FORMATS_INLINE_DEPTH_H_
#define AFDO_FORMATS_INLINE_DEPTH_H_

#include "absl/status/status.h"
#include "afdo/io/input.h"
#include "gcov_model/function.h"

namespace afdo {

// Refuses a function, just read from `input`, that passes kMaxInlineDepth.
absl::Status CheckDepth(const Input& input, const Function& function);

}  // namespace afdo

#endif  // AFDO_FORMATS_INLINE_DEPTH_H_
