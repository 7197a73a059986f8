#ifndef AFDO_IO_TEXT_FILE_H_
#define AFDO_IO_TEXT_FILE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace afdo {

inline constexpr absl::string_view kByteOrderMark = "\xef\xbb\xbf";

// A line of a file that people edit, without the spaces around it.
struct TextLine {
  std::string text;
  std::string place;  // "FILE:LINE", for messages.
};

// Leaves out a byte order mark, blank lines and lines that start with `#`.
// Lines may end in LF, CRLF or CR.
absl::StatusOr<std::vector<TextLine>> SplitTextLines(absl::string_view name,
                                                     absl::string_view text);
absl::StatusOr<std::vector<TextLine>> ReadTextLines(const std::string& path);

// "FILE:LINE: CAUSE".
absl::Status LineError(const TextLine& line, absl::string_view cause);

}  // namespace afdo

#endif  // AFDO_IO_TEXT_FILE_H_
