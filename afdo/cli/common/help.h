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

// The help as a manual page, in roff.
std::string ManPage(const Command& command);

// Scripts that complete a command's options, and otherwise file names.
std::string BashCompletion(const Command& command);
std::string ZshCompletion(const Command& command);

}  // namespace afdo

#endif  // AFDO_CLI_COMMON_HELP_H_
