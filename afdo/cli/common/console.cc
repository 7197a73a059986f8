#include "afdo/cli/common/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "absl/strings/str_cat.h"
#include "afdo/base/printable.h"
#include "afdo/io/file.h"

namespace afdo {

void Console::Note(absl::string_view line) const {
  if (!quiet_) WriteFully(STDERR_FILENO, absl::StrCat(Printable(line), "\n"));
}

void Console::Warning(absl::string_view line) const {
  WriteFully(STDERR_FILENO,
             absl::StrCat(program_, ": warning: ", Printable(line), "\n"));
}

void Console::Error(absl::string_view line) const {
  WriteFully(STDERR_FILENO,
             absl::StrCat(program_, ": error: ", Printable(line), "\n"));
}

int TerminalWidth(int descriptor) {
  winsize size;
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0) return 0;
  return size.ws_col != 0 ? size.ws_col : 80;
}

}  // namespace afdo
