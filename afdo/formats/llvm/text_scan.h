#ifndef AFDO_FORMATS_LLVM_TEXT_SCAN_H_
#define AFDO_FORMATS_LLVM_TEXT_SCAN_H_

#include <bit>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/string_view.h"
#include "afdo/io/words.h"
#include "gcov_model/count.h"

// The pieces of a line of LLVM text. A Take function removes what it reads
// from `text`, and returns whether it was there.

namespace afdo::llvm {

inline bool IsBlank(char c) { return c == ' ' || c == '\t'; }

inline void SkipBlanks(absl::string_view& text) {
  while (!text.empty() && IsBlank(text.front())) text.remove_prefix(1);
}

// Eight at a time, since deep inlining makes much of a file indentation.
inline size_t CountLeadingSpaces(absl::string_view text) {
  size_t count = 0;
  for (; count + 8 <= text.size(); count += 8) {
    const uint64_t others =
        LoadU64(text.data() + count, std::endian::little) ^ 0x2020202020202020;
    if (others != 0) return count + std::countr_zero(others) / 8;
  }
  while (count < text.size() && text[count] == ' ') ++count;
  return count;
}

inline bool Take(absl::string_view& text, char c) {
  if (text.empty() || text.front() != c) return false;
  text.remove_prefix(1);
  return true;
}

// Most numbers are a digit or two, for which std::from_chars is slow.
template <typename Number>
[[gnu::always_inline]] inline bool TakeNumber(absl::string_view& text,
                                              Number& number) {
  Number value = 0;
  size_t size = 0;
  for (; size < text.size() && absl::ascii_isdigit(text[size]); ++size) {
    if (__builtin_mul_overflow(value, 10, &value) ||
        __builtin_add_overflow(value, text[size] - '0', &value)) {
      return false;
    }
  }
  text.remove_prefix(size);
  number = value;
  return size != 0;
}

// The size of NAME, if `text` is NAME:DIGITS, and otherwise 0.
inline size_t NameSizeBeforeCount(absl::string_view text) {
  size_t digits = text.size();
  while (digits != 0 && absl::ascii_isdigit(text[digits - 1])) --digits;
  const bool found =
      digits != 0 && digits < text.size() && text[digits - 1] == ':';
  return found ? digits - 1 : 0;
}

// Names may hold colons, so counts are taken from the end.
inline bool TakeLastCount(absl::string_view& text, Count& count) {
  const size_t size = NameSizeBeforeCount(text);
  if (size == 0) return false;
  absl::string_view digits = text.substr(size + 1);
  text = text.substr(0, size);
  return TakeNumber(digits, count);
}

}  // namespace afdo::llvm

#endif  // AFDO_FORMATS_LLVM_TEXT_SCAN_H_
