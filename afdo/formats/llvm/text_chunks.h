#ifndef AFDO_FORMATS_LLVM_TEXT_CHUNKS_H_
#define AFDO_FORMATS_LLVM_TEXT_CHUNKS_H_

#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "afdo/base/raw_vector.h"
#include "afdo/io/input.h"

namespace afdo::llvm {

// Whole lines of a profile in text, which one thread reads by itself.
struct TextChunk {
  absl::string_view text() const { return {bytes.data(), bytes.size()}; }

  RawVector<char> bytes;
  uint64_t lines_before = 0;
  // It is followed by a function's header, or by nothing. Only a function of
  // megabytes is cut.
  bool ends_function = false;
};

class TextChunker {
 public:
  explicit TextChunker(Input& input);

  char line_end() const { return line_end_; }
  bool ended() const { return ended_; }

  absl::Status Take(TextChunk& chunk);

 private:
  size_t FindHeader(absl::string_view lines, size_t from) const;

  Input& input_;
  char line_end_;
  uint64_t lines_ = 0;
  bool ended_ = false;
};

}  // namespace afdo::llvm

#endif  // AFDO_FORMATS_LLVM_TEXT_CHUNKS_H_
