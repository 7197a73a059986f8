#ifndef AFDO_IO_CODECS_H_
#define AFDO_IO_CODECS_H_

#include <cstddef>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "afdo/io/byte_stream.h"

// The compression libraries behind one interface. A lack of memory is no fault
// of the data, so it is std::bad_alloc and not an error.

namespace afdo {

class Decompressor {
 public:
  Decompressor() = default;
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  virtual ~Decompressor() = default;

  // Advances both ranges. Returns whether a stream has ended, after which it is
  // ready for another.
  virtual absl::StatusOr<bool> Step(absl::string_view& in,
                                    absl::Span<char>& out) = 0;
};

std::unique_ptr<Decompressor> MakeGzipDecompressor();
std::unique_ptr<Decompressor> MakeZstdDecompressor();
std::unique_ptr<Decompressor> MakeXzDecompressor();

// The most that a gzip stream of ours expands to.
inline constexpr size_t kGzipBlockSize = 256 << 10;

// Each makes one whole stream of `bytes`, at one of its library's levels.
std::string PackGzip(absl::string_view bytes, int level);
std::string PackZlib(absl::string_view bytes, int level);
std::string PackZstd(absl::string_view bytes, int level);
std::string PackXz(absl::string_view bytes, int level);

// Makes one stream of all that is written, for readers that take no more, where
// that is too much to hold. `sink` must outlive the result.
std::unique_ptr<ByteSink> MakeGzipSink(ByteSink& sink);

// Whether `packed` starts with a zlib stream that exactly fills `out`.
bool UnpackZlib(absl::string_view packed, absl::Span<char> out);

}  // namespace afdo

#endif  // AFDO_IO_CODECS_H_
