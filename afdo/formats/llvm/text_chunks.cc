#include "afdo/formats/llvm/text_chunks.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "afdo/base/status_macros.h"

namespace afdo::llvm {
namespace {

constexpr size_t kLeastChunkSize = 64 << 10;
constexpr size_t kMostChunkSize = 4 << 20;

// The compiler vectorizes only a loop of a fixed length, unlike std::count's.
size_t CountOf(char wanted, absl::string_view text) {
  constexpr size_t kBlockSize = 128;
  size_t count = 0;
  for (; text.size() >= kBlockSize; text.remove_prefix(kBlockSize)) {
    uint8_t found = 0;
    for (size_t i = 0; i < kBlockSize; ++i) found += text[i] == wanted;
    count += found;
  }
  return count + std::ranges::count(text, wanted);
}

}  // namespace

TextChunker::TextChunker(Input& input) : input_(input) {
  input.Fill(Input::kPieceSize);
  const absl::string_view start = input.window();
  // Old Mac OS ended lines with a return alone.
  const bool only_returns =
      !absl::StrContains(start, '\n') &&
      absl::StrContains(start.substr(0, start.size() - 1), '\r');
  line_end_ = only_returns ? '\r' : '\n';
}

// Returns the start of the first header from `from` on, or the end of `lines`.
size_t TextChunker::FindHeader(absl::string_view lines, size_t from) const {
  if (from >= lines.size()) return lines.size();
  size_t at = from == 0 ? 0 : lines.find(line_end_, from - 1) + 1;
  while (at < lines.size() &&
         (!absl::ascii_isgraph(lines[at]) || lines[at] == '#'))
    at = lines.find(line_end_, at) + 1;
  return at;
}

absl::Status TextChunker::Take(TextChunk& chunk) {
  chunk.bytes.clear();
  chunk.lines_before = lines_;
  chunk.ends_function = false;
  while (!chunk.ends_function && chunk.bytes.size() < kMostChunkSize) {
    absl::string_view text = input_.window();
    if (const size_t last = text.rfind(line_end_); last != text.npos) {
      const size_t lacking =
          kLeastChunkSize - std::min(kLeastChunkSize, chunk.bytes.size());
      text = text.substr(0, FindHeader(text.substr(0, last + 1), lacking));
      chunk.ends_function = text.size() <= last;
    } else if (absl::StrContains(text, '\0')) {
      ended_ = chunk.ends_function = true;  // It will be refused.
    } else if (input_.Fill(2 * text.size() + 1) ||
               input_.window().size() > text.size()) {
      continue;  // Doubling keeps the search for the end of a long line linear.
    } else {
      ended_ = chunk.ends_function = true;
      AFDO_ASSIGN_OR_RETURN(text, input_.ReadAll());
    }
    Append(chunk.bytes, text.data(), text.size());
    lines_ += CountOf(line_end_, text);
    input_.Skip(text.size());
  }
  return absl::OkStatus();
}

}  // namespace afdo::llvm
