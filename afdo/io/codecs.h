#ifndef AFDO_IO_CODECS_H_
#define AFDO_IO_CODECS_H_

#include <memory>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"

// The compression libraries behind one interface. A lack of memory is no fault
// of the data, so it is std::bad_alloc and not an error.

namespace afdo {

// One direction of one library.
class Codec {
 public:
  enum Mode { kDecompress, kCompress, kCompressQuickly };

  Codec() = default;
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  virtual ~Codec() = default;

  // Advances both ranges. Returns whether a stream has ended, after which a
  // decompressor is ready for another.
  virtual absl::StatusOr<bool> Step(absl::string_view& in,
                                    absl::Span<char>& out, bool last) = 0;
};

std::unique_ptr<Codec> MakeGzipCodec(Codec::Mode mode);
std::unique_ptr<Codec> MakeZstdCodec(Codec::Mode mode);
std::unique_ptr<Codec> MakeXzCodec(Codec::Mode mode);

}  // namespace afdo

#endif  // AFDO_IO_CODECS_H_
