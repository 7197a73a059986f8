#include "afdo/formats/instr/recognize.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "afdo/formats/instr/layout.h"
#include "afdo/formats/instr/text_lines.h"

namespace afdo::instr {

bool StartsAsRaw(absl::string_view start) {
  if (start.size() < kWord) return false;
  const auto is_magic = [&](bool swap) {
    const uint64_t magic = Load(start.data(), swap);
    return magic == kRawMagic || magic == kRawMagic32;
  };
  return is_magic(false) || is_magic(true);
}

bool StartsAsIndexed(absl::string_view start) {
  return start.size() >= kWord &&
         Load(start.data(), kSwapLittle) == kIndexedMagic;
}

bool HasLabels(absl::string_view start) {
  TextLines lines(start);
  if (FindFlag(lines.Take()) != nullptr) return true;
  // The label has a line between the first name and its hash. Within a line,
  // it may be part of a sampled function's name.
  const absl::string_view next = lines.Peek();
  for (const absl::string_view line :
       absl::StrSplit(start.substr(0, next.data() - start.data()),
                      absl::ByAnyChar("\r\n"))) {
    if (absl::StartsWith(absl::StripLeadingAsciiWhitespace(line), kHashLabel))
      return true;
  }
  return false;
}

bool IsText(Input& input, Format /*format*/) {
  for (;;) {
    const absl::string_view start = input.window();
    const size_t nul = start.find('\0');
    if (HasLabels(start.substr(0, nul))) return true;
    if (nul != start.npos) return false;
    TextLines lines(start);
    while (absl::StartsWith(lines.Peek(), ":")) lines.Take();
    const bool is_record = !ParseNumber(lines.Take()) &&
                           ParseNumber(lines.Take()) &&
                           ParseNumber(lines.Take());
    // Only another line shows that the last one was whole.
    if (!lines.Peek().empty() || !input.Fill(start.size() + 1))
      return is_record;
    input.Fill(2 * input.window().size());
  }
}

}  // namespace afdo::instr
