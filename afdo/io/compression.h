#ifndef AFDO_IO_COMPRESSION_H_
#define AFDO_IO_COMPRESSION_H_

#include <cstdint>
#include <memory>

#include "absl/strings/string_view.h"
#include "afdo/io/byte_stream.h"

namespace afdo {

enum class Compression { kNone, kGzip, kZstd, kXz };

// From a file's first four bytes.
Compression CompressionOfContent(absl::string_view start);

// From a `.gz`, `.zst` or `.xz` ending, in any letter case.
Compression CompressionOfName(absl::string_view path);

// Whether `compressed` bytes may stand for `expanded` ones. Real profiles
// expand about tenfold; the limit refuses a bomb before it fills the memory.
constexpr bool IsPlausibleExpansion(uint64_t compressed, uint64_t expanded) {
  return expanded <= (128 << 20) + 200 * compressed;
}

// Expands `start`, which was read already, and then the rest of `source`:
// any number of streams, each perhaps followed by zeros. `ready` more bytes are
// wanted, and can be read without waiting.
std::unique_ptr<ByteSource> Decompress(Compression compression,
                                       absl::string_view start,
                                       std::unique_ptr<ByteSource> source,
                                       uint64_t ready);

// Compresses into `sink`, which must outlive the result, as a series of streams
// that threads make independently. The bytes depend neither on `jobs` nor on
// how the writes are split.
std::unique_ptr<ByteSink> Compress(Compression compression, ByteSink& sink,
                                   int jobs = 1);

}  // namespace afdo

#endif  // AFDO_IO_COMPRESSION_H_
