#include "afdo/io/codecs.h"

#define ZLIB_CONST
#include <libdeflate.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <cstdint>
#include <new>

#include "absl/strings/str_cat.h"
#include "afdo/base/raw_vector.h"
#include "afdo/base/status_macros.h"
#include "afdo/io/words.h"

namespace afdo {
namespace {

constexpr int kGzipWindow = 16 + MAX_WBITS;
constexpr size_t kMostAtOnce = 1 << 30;  // zlib counts in 32 bits.

using Inflater = std::unique_ptr<libdeflate_decompressor,
                                 decltype(&libdeflate_free_decompressor)>;

Inflater MakeInflater() {
  Inflater inflater(libdeflate_alloc_decompressor(),
                    libdeflate_free_decompressor);
  if (inflater == nullptr) throw std::bad_alloc();
  return inflater;
}

// libdeflate is twice as fast as zlib, but takes only a whole stream. zlib gets
// those that are too long to hold, or damaged.
class GzipDecompressor : public Decompressor {
 public:
  GzipDecompressor() {
    if (inflateInit2(&stream_, kGzipWindow) != Z_OK) throw std::bad_alloc();
  }
  ~GzipDecompressor() override { inflateEnd(&stream_); }

  absl::StatusOr<bool> Step(absl::string_view& in,
                            absl::Span<char>& out) override {
    if (held_.empty() && (stream_.total_in != 0 || !ExpandWhole(in)))
      return ExpandSome(in, out);
    const size_t size = held_.copy(out.data(), out.size());
    held_.remove_prefix(size);
    out.remove_prefix(size);
    return held_.empty();
  }

 private:
  bool ExpandWhole(absl::string_view& in) {
    constexpr uint32_t kMostHeld = 32 << 20;
    // A stream ends in its size, so that of a file's only one is known.
    uint32_t room =
        in.size() < 4 ? 0 : LoadU32(in.end() - 4, std::endian::little);
    if (room > kMostHeld) room = 0;
    whole_.resize(std::max<size_t>(room, kGzipBlockSize));
    size_t used = 0;
    size_t size = 0;
    if (libdeflate_gzip_decompress_ex(inflater_.get(), in.data(), in.size(),
                                      whole_.data(), whole_.size(), &used,
                                      &size) != LIBDEFLATE_SUCCESS)
      return false;
    in.remove_prefix(used);
    held_ = {whole_.data(), size};
    return true;
  }

  absl::StatusOr<bool> ExpandSome(absl::string_view& in,
                                  absl::Span<char>& out) {
    stream_.next_in = reinterpret_cast<const Bytef*>(in.data());
    stream_.next_out = reinterpret_cast<Bytef*>(out.data());
    const size_t given = stream_.avail_in = std::min(in.size(), kMostAtOnce);
    const size_t room = stream_.avail_out = std::min(out.size(), kMostAtOnce);
    const int result = inflate(&stream_, Z_NO_FLUSH);
    in.remove_prefix(given - stream_.avail_in);
    out.remove_prefix(room - stream_.avail_out);
    if (result == Z_OK || result == Z_BUF_ERROR) return false;
    if (result == Z_MEM_ERROR) throw std::bad_alloc();
    if (result != Z_STREAM_END) {
      return absl::DataLossError(
          absl::StrCat("bad gzip data: ",
                       stream_.msg != nullptr ? stream_.msg : zError(result)));
    }
    inflateReset(&stream_);
    return true;
  }

  Inflater inflater_ = MakeInflater();
  RawVector<char> whole_;
  absl::string_view held_;  // What is left of it.
  z_stream stream_ = {};
};

class GzipSink : public ByteSink {
 public:
  explicit GzipSink(ByteSink& sink) : sink_(sink) {
    if (deflateInit2(&stream_, Z_BEST_SPEED, Z_DEFLATED, kGzipWindow, 8,
                     Z_DEFAULT_STRATEGY) != Z_OK)
      throw std::bad_alloc();
  }
  ~GzipSink() override { deflateEnd(&stream_); }

  absl::Status Write(absl::string_view bytes) override {
    for (size_t at = 0; at < bytes.size(); at += kMostAtOnce)
      AFDO_RETURN_IF_ERROR(Deflate(bytes.substr(at, kMostAtOnce), Z_NO_FLUSH));
    return absl::OkStatus();
  }

  absl::Status Finish() override {
    AFDO_RETURN_IF_ERROR(Deflate("", Z_FINISH));
    return sink_.Finish();
  }

 private:
  absl::Status Deflate(absl::string_view bytes, int flush) {
    stream_.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream_.avail_in = bytes.size();
    do {
      stream_.next_out = reinterpret_cast<Bytef*>(buffer_.data());
      stream_.avail_out = buffer_.size();
      deflate(&stream_, flush);
      AFDO_RETURN_IF_ERROR(
          sink_.Write({buffer_.data(), buffer_.size() - stream_.avail_out}));
    } while (stream_.avail_out == 0);
    return absl::OkStatus();
  }

  ByteSink& sink_;
  RawVector<char> buffer_ = RawVector<char>(kGzipBlockSize);
  z_stream stream_ = {};
};

class ZstdDecompressor : public Decompressor {
 public:
  ZstdDecompressor() {
    if (decoder_ == nullptr) throw std::bad_alloc();
    // Only the part of a window that the data fills becomes resident.
    ZSTD_DCtx_setParameter(
        decoder_, ZSTD_d_windowLogMax,
        ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }
  ~ZstdDecompressor() override { ZSTD_freeDCtx(decoder_); }

  absl::StatusOr<bool> Step(absl::string_view& in,
                            absl::Span<char>& out) override {
    ZSTD_inBuffer from = {in.data(), in.size(), 0};
    ZSTD_outBuffer to = {out.data(), out.size(), 0};
    const size_t result = ZSTD_decompressStream(decoder_, &to, &from);
    in.remove_prefix(from.pos);
    out.remove_prefix(to.pos);
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
      throw std::bad_alloc();
    if (ZSTD_isError(result)) {
      return absl::DataLossError(
          absl::StrCat("bad zstd data: ", ZSTD_getErrorName(result)));
    }
    return result == 0;
  }

 private:
  ZSTD_DCtx* decoder_ = ZSTD_createDCtx();
};

class XzDecompressor : public Decompressor {
 public:
  XzDecompressor() { StartStream(); }
  ~XzDecompressor() override { lzma_end(&stream_); }

  absl::StatusOr<bool> Step(absl::string_view& in,
                            absl::Span<char>& out) override {
    stream_.next_in = reinterpret_cast<const uint8_t*>(in.data());
    stream_.avail_in = in.size();
    stream_.next_out = reinterpret_cast<uint8_t*>(out.data());
    stream_.avail_out = out.size();
    const lzma_ret result = lzma_code(&stream_, LZMA_RUN);
    in.remove_prefix(in.size() - stream_.avail_in);
    out.remove_prefix(out.size() - stream_.avail_out);
    switch (result) {
      case LZMA_OK:
      case LZMA_BUF_ERROR:
        return false;
      case LZMA_STREAM_END:
        StartStream();
        return true;
      case LZMA_MEM_ERROR:
        throw std::bad_alloc();
      case LZMA_FORMAT_ERROR:
        return absl::DataLossError("bad xz data: no stream starts here");
      case LZMA_OPTIONS_ERROR:
        return absl::DataLossError("bad xz data: an unknown filter or option");
      default:
        return absl::DataLossError("bad xz data: it is corrupt");
    }
  }

 private:
  void StartStream() {
    if (lzma_stream_decoder(&stream_, /*memlimit=*/UINT64_MAX, /*flags=*/0) !=
        LZMA_OK)
      throw std::bad_alloc();
  }

  lzma_stream stream_ = {};
};

// `pack` fills a span of `bound` bytes, and returns how many it took. With that
// much room only memory can be lacking, for which it returns 0.
template <typename Pack>
std::string Packed(size_t bound, Pack pack) {
  RawVector<char> room(bound);
  const size_t size = pack(absl::MakeSpan(room));
  if (size == 0) throw std::bad_alloc();
  return {room.data(), size};
}

std::string Deflated(absl::string_view bytes, int level,
                     decltype(libdeflate_gzip_compress) deflate) {
  const std::unique_ptr<libdeflate_compressor,
                        decltype(&libdeflate_free_compressor)>
      deflater(libdeflate_alloc_compressor(level), libdeflate_free_compressor);
  if (deflater == nullptr) throw std::bad_alloc();
  return Packed(libdeflate_gzip_compress_bound(deflater.get(), bytes.size()),
                [&](absl::Span<char> room) {
                  return deflate(deflater.get(), bytes.data(), bytes.size(),
                                 room.data(), room.size());
                });
}

}  // namespace

std::unique_ptr<Decompressor> MakeGzipDecompressor() {
  return std::make_unique<GzipDecompressor>();
}

std::unique_ptr<Decompressor> MakeZstdDecompressor() {
  return std::make_unique<ZstdDecompressor>();
}

std::unique_ptr<Decompressor> MakeXzDecompressor() {
  return std::make_unique<XzDecompressor>();
}

std::string PackGzip(absl::string_view bytes, int level) {
  return Deflated(bytes, level, libdeflate_gzip_compress);
}

std::string PackZlib(absl::string_view bytes, int level) {
  return Deflated(bytes, level, libdeflate_zlib_compress);
}

std::string PackZstd(absl::string_view bytes, int level) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> encoder(
      ZSTD_createCCtx(), ZSTD_freeCCtx);
  if (encoder == nullptr) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(encoder.get(), ZSTD_c_compressionLevel, level);
  ZSTD_CCtx_setParameter(encoder.get(), ZSTD_c_checksumFlag, 1);
  return Packed(ZSTD_compressBound(bytes.size()), [&](absl::Span<char> room) {
    const size_t size = ZSTD_compress2(encoder.get(), room.data(), room.size(),
                                       bytes.data(), bytes.size());
    return ZSTD_isError(size) ? 0 : size;
  });
}

std::string PackXz(absl::string_view bytes, int level) {
  return Packed(
      lzma_stream_buffer_bound(bytes.size()), [&](absl::Span<char> room) {
        size_t size = 0;
        const lzma_ret result = lzma_easy_buffer_encode(
            level, LZMA_CHECK_CRC64, nullptr,
            reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(),
            reinterpret_cast<uint8_t*>(room.data()), &size, room.size());
        return result == LZMA_OK ? size : 0;
      });
}

std::unique_ptr<ByteSink> MakeGzipSink(ByteSink& sink) {
  return std::make_unique<GzipSink>(sink);
}

bool UnpackZlib(absl::string_view packed, absl::Span<char> out) {
  return libdeflate_zlib_decompress(MakeInflater().get(), packed.data(),
                                    packed.size(), out.data(), out.size(),
                                    nullptr) == LIBDEFLATE_SUCCESS;
}

}  // namespace afdo
