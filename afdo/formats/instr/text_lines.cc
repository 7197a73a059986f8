#include "afdo/formats/instr/text_lines.h"

#include <bit>
#include <charconv>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "afdo/io/text_file.h"

namespace afdo::instr {

namespace {

bool EndsLine(char c) { return c == '\n' || c == '\r'; }

size_t SizeOfLine(absl::string_view text) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  size_t size = 0;
  // Names are long, so this goes by words until one has a byte up to CR.
  for (; size + kWord <= text.size(); size += kWord) {
    const uint64_t word = Load(text.data() + size, kSwapLittle);
    const uint64_t low = (word - kOnes * ('\r' + 1)) & ~word & kOnes << 7;
    if (low == 0) continue;
    size += std::countr_zero(low) / 8;
    break;
  }
  while (size < text.size() && !EndsLine(text[size])) ++size;
  return size;
}

absl::string_view Trimmed(absl::string_view line) {
  const auto is_plain = [](char c) { return c > ' ' && c <= '~'; };
  if (line.empty() || (is_plain(line.front()) && is_plain(line.back())))
    return line;
  return absl::StripAsciiWhitespace(absl::StripPrefix(line, kByteOrderMark));
}

}  // namespace

absl::string_view TextLines::Take() {
  const absl::string_view line = next_;
  taken_number_ = next_number_;
  Advance();
  return line;
}

void TextLines::Advance() {
  while (!rest_.empty()) {
    const size_t size = SizeOfLine(rest_);
    next_ = Trimmed(rest_.substr(0, size));
    rest_.remove_prefix(size);
    absl::ConsumePrefix(&rest_, "\r");
    absl::ConsumePrefix(&rest_, "\n");
    ++next_number_;
    if (!next_.empty() && next_.front() != '#') return;
  }
  next_ = rest_;
}

std::optional<uint64_t> ParseNumber(absl::string_view text) {
  const bool is_hex =
      absl::ConsumePrefix(&text, "0x") || absl::ConsumePrefix(&text, "0X");
  const char* const end = text.data() + text.size();
  uint64_t number = 0;
  const auto [stop, error] =
      std::from_chars(text.data(), end, number, is_hex ? 16 : 10);
  if (error != std::errc() || stop != end) return std::nullopt;
  return number;
}

const TextFlag* FindFlag(absl::string_view line) {
  if (!absl::ConsumePrefix(&line, ":")) return nullptr;
  line = absl::StripLeadingAsciiWhitespace(line);
  for (const TextFlag& flag : kTextFlags) {
    if (absl::EqualsIgnoreCase(line, flag.name)) return &flag;
  }
  return nullptr;
}

std::optional<uint64_t> ParseBitmapSize(absl::string_view line) {
  if (!absl::ConsumePrefix(&line, "$")) return std::nullopt;
  return ParseNumber(absl::StripLeadingAsciiWhitespace(line));
}

}  // namespace afdo::instr
