#ifndef AFDO_CLI_COMMON_COMPLETION_H_
#define AFDO_CLI_COMMON_COMPLETION_H_

#include <string>

#include "afdo/cli/common/options.h"

namespace afdo {

// Scripts that complete a command's options, and otherwise file names.
std::string BashCompletion(const Command& command);
std::string ZshCompletion(const Command& command);

}  // namespace afdo

#endif  // AFDO_CLI_COMMON_COMPLETION_H_
