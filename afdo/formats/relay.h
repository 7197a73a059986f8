#ifndef AFDO_FORMATS_RELAY_H_
#define AFDO_FORMATS_RELAY_H_

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "gcov_model/function.h"

namespace afdo {

using AddFunction = absl::FunctionRef<absl::Status(Function&)>;

// Spreads a file that only one thread can decode over up to `jobs`. Of the
// functions that `read` gives to its argument, idle threads take some to `add`,
// and the reading thread takes the rest. The error is the earliest in the file.
absl::Status Relay(int jobs, absl::FunctionRef<absl::Status(AddFunction)> read,
                   AddFunction add);

}  // namespace afdo

#endif  // AFDO_FORMATS_RELAY_H_
