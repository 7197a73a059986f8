#ifndef AFDO_CLI_COMMON_HELP_H_
#define AFDO_CLI_COMMON_HELP_H_

#include <string>

#include "afdo/cli/common/options.h"

namespace afdo {

// What --help prints, for 80 columns.
std::string HelpText(const Command& command);

}  // namespace afdo

#endif  // AFDO_CLI_COMMON_HELP_H_
