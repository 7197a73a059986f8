#ifndef AFDO_CLI_COMMON_RESPONSE_FILES_H_
#define AFDO_CLI_COMMON_RESPONSE_FILES_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace afdo {

// Replaces each "@FILE" before "--" by the arguments in FILE. As for GCC,
// spaces and line ends separate them, and quotes and backslashes protect.
// Lines that start with `#` are comments.
absl::StatusOr<std::vector<std::string>> ExpandResponseFiles(
    const std::vector<std::string>& arguments);

}  // namespace afdo

#endif  // AFDO_CLI_COMMON_RESPONSE_FILES_H_
