#ifndef AFDO_CLI_COMMON_CONSOLE_H_
#define AFDO_CLI_COMMON_CONSOLE_H_

#include <string>

#include "absl/strings/string_view.h"

namespace afdo {

// Lines for the user, on standard error. Control characters are escaped.
class Console {
 public:
  explicit Console(absl::string_view program) : program_(program) {}

  // Silences notes. Warnings and errors always appear.
  void set_quiet(bool quiet) { quiet_ = quiet; }
  bool quiet() const { return quiet_; }

  void Note(absl::string_view line) const;
  void Warning(absl::string_view line) const;
  void Error(absl::string_view line) const;

 private:
  std::string program_;
  bool quiet_ = false;
};

// The width of the terminal at `descriptor`, or 0 if it is not one.
int TerminalWidth(int descriptor);

}  // namespace afdo

#endif  // AFDO_CLI_COMMON_CONSOLE_H_
