#ifndef AFDO_CLI_COMMON_MAN_PAGE_H_
#define AFDO_CLI_COMMON_MAN_PAGE_H_

#include <string>

#include "afdo/cli/common/options.h"

namespace afdo {

// The help as a manual page, in roff.
std::string ManPage(const Command& command);

}  // namespace afdo

#endif  // AFDO_CLI_COMMON_MAN_PAGE_H_
