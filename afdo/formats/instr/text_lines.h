#ifndef AFDO_FORMATS_INSTR_TEXT_LINES_H_
#define AFDO_FORMATS_INSTR_TEXT_LINES_H_

#include <cstdint>
#include <optional>

#include "absl/strings/string_view.h"
#include "afdo/formats/instr/layout.h"

namespace afdo::instr {

// The items of a text profile: its lines, without spaces around them, blank
// ones, comments and byte order marks. Lines may end in LF, CRLF or CR.
class TextLines {
 public:
  explicit TextLines(absl::string_view text) : rest_(text) { Advance(); }

  // At the end, these give the empty text that lies there.
  absl::string_view Peek() const { return next_; }
  absl::string_view Take();

  // Of the line that was taken last, counted from 1.
  size_t number() const { return taken_number_; }
  size_t number_of_next() const { return next_number_; }

 private:
  void Advance();

  absl::string_view rest_;
  absl::string_view next_;
  size_t next_number_ = 0;
  size_t taken_number_ = 0;
};

// In decimal, or in hexadecimal after 0x.
std::optional<uint64_t> ParseNumber(absl::string_view text);

// Null unless the line is a known flag, in any letter case.
const TextFlag* FindFlag(absl::string_view line);

// The N of "$N", which starts a bitmap.
std::optional<uint64_t> ParseBitmapSize(absl::string_view line);

}  // namespace afdo::instr

#endif  // AFDO_FORMATS_INSTR_TEXT_LINES_H_
