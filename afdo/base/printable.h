#ifndef AFDO_BASE_PRINTABLE_H_
#define AFDO_BASE_PRINTABLE_H_

#include <string>

#include "absl/strings/string_view.h"

namespace afdo {

// Spells control characters as \xNN, so that a name from a profile cannot end
// a line or command a terminal.
std::string Printable(absl::string_view text);

// "1,234,567".
std::string Grouped(__uint128_t number);

// A path as one argument of a command that the user may copy.
std::string ShellWord(absl::string_view path);

// "1 function", "2 functions".
std::string Plural(size_t count, absl::string_view noun);

}  // namespace afdo

#endif  // AFDO_BASE_PRINTABLE_H_
