#ifndef AFDO_CLI_COMMON_HELP_H_
#define AFDO_CLI_COMMON_HELP_H_

#include <string>

#include "afdo/cli/common/options.h"

namespace afdo {

// Continues `line` with `text`, indented to `column`, in whole lines.
std::string Wrap(std::string line, size_t column, absl::string_view text,
                 size_t width = 79);

// What --help prints, for 80 columns.
std::string HelpText(const Command& command);

}  // namespace afdo

#endif  // AFDO_CLI_COMMON_HELP_H_
