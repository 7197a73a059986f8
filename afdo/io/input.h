#ifndef AFDO_IO_INPUT_H_
#define AFDO_IO_INPUT_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "afdo/base/raw_vector.h"
#include "afdo/io/byte_stream.h"
#include "afdo/io/digest.h"
#include "afdo/io/file.h"

namespace afdo {

// A window that slides over a file, a pipe or memory, decompressed if need be.
// Files are copied piece by piece and not mapped: that keeps little resident,
// and a file that shrinks gives an error and not a SIGBUS.
class Input {
 public:
  // The most bytes that the window can hold at once.
  static constexpr size_t kMaxWindow = size_t{4} << 30;

  // Small enough that a piece is still in the cache when it is parsed.
  static constexpr size_t kPieceSize = 128 << 10;

  // Opens `path`, or standard input for "-". `digest`, if any, is given the
  // bytes as they are stored.
  static absl::StatusOr<Input> Open(const std::string& path,
                                    Digest* digest = nullptr,
                                    size_t piece_size = kPieceSize);
  static Input FromDescriptor(std::string name, FileDescriptor file,
                              Digest* digest = nullptr,
                              size_t piece_size = kPieceSize, off_t start = 0);
  // `bytes` must outlive the result, and are taken as they are.
  static Input FromBytes(std::string name, absl::string_view bytes);

  const std::string& name() const { return name_; }
  bool is_compressed() const { return is_compressed_; }

  // The bytes at hand. Fill() may move them.
  absl::string_view window() const { return window_; }

  // The place of the window's first byte in the whole.
  uint64_t offset() const { return end_offset_ - window_.size(); }

  // `size` is at most the window's.
  void Skip(size_t size) { window_.remove_prefix(size); }

  // Makes the window at least `size` long, or else as long as it can be, and
  // returns false. Memory grows with the bytes that arrive, not with `size`.
  bool Fill(size_t size) { return window_.size() >= size || Refill(size); }

  // Brings all that is left into the window.
  absl::StatusOr<absl::string_view> ReadAll();

  // The bytes left, if that is known without reading them.
  std::optional<uint64_t> remaining() const;

  // Reads to the end, where checksums are, and reports any failure to read.
  absl::Status Finish();

  // "NAME: byte OFFSET: CAUSE".
  absl::Status Error(uint64_t offset, absl::string_view cause) const;

  // Why Fill() failed while `what` was being read: OutOfRange at a plain end.
  absl::Status Truncated(absl::string_view what) const;

 private:
  explicit Input(std::string name) : name_(std::move(name)) {}

  bool Refill(size_t size);

  std::string name_;
  std::unique_ptr<ByteSource> source_;  // Null once it has ended or failed.
  RawVector<char> buffer_;
  absl::string_view window_;
  uint64_t end_offset_ = 0;
  std::optional<uint64_t> size_;
  size_t piece_size_ = kPieceSize;
  bool is_compressed_ = false;
  absl::Status read_error_;
};

// What messages call the input at `path`.
std::string NameOfInput(const std::string& path);

// The whole of a file, decompressed.
absl::StatusOr<std::string> ReadFile(const std::string& path,
                                     Digest* digest = nullptr);

}  // namespace afdo

#endif  // AFDO_IO_INPUT_H_
