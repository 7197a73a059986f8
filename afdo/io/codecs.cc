#include "afdo/io/codecs.h"

#define ZLIB_CONST
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <cstdint>
#include <new>

#include "absl/strings/str_cat.h"

namespace afdo {
namespace {

class GzipCodec : public Codec {
 public:
  explicit GzipCodec(Mode mode) : compress_(mode != kDecompress) {
    constexpr int kGzipWindow = 16 + MAX_WBITS;
    const int level =
        mode == kCompressQuickly ? Z_BEST_SPEED : Z_DEFAULT_COMPRESSION;
    const int result = compress_
                           ? deflateInit2(&stream_, level, Z_DEFLATED,
                                          kGzipWindow, 8, Z_DEFAULT_STRATEGY)
                           : inflateInit2(&stream_, kGzipWindow);
    if (result != Z_OK) throw std::bad_alloc();
  }
  ~GzipCodec() override {
    compress_ ? deflateEnd(&stream_) : inflateEnd(&stream_);
  }

  absl::StatusOr<bool> Step(absl::string_view& in, absl::Span<char>& out,
                            bool last) override {
    constexpr size_t kMostAtOnce = 1 << 30;
    stream_.next_in = reinterpret_cast<const Bytef*>(in.data());
    stream_.next_out = reinterpret_cast<Bytef*>(out.data());
    const size_t given = stream_.avail_in = std::min(in.size(), kMostAtOnce);
    const size_t room = stream_.avail_out = std::min(out.size(), kMostAtOnce);
    const int result = compress_
                           ? deflate(&stream_, last ? Z_FINISH : Z_NO_FLUSH)
                           : inflate(&stream_, Z_NO_FLUSH);
    in.remove_prefix(given - stream_.avail_in);
    out.remove_prefix(room - stream_.avail_out);
    if (result == Z_OK || result == Z_BUF_ERROR) return false;
    if (result == Z_MEM_ERROR) throw std::bad_alloc();
    if (result != Z_STREAM_END) {
      return absl::DataLossError(
          absl::StrCat("bad gzip data: ",
                       stream_.msg != nullptr ? stream_.msg : zError(result)));
    }
    if (!compress_) inflateReset(&stream_);
    return true;
  }

 private:
  bool compress_;
  z_stream stream_ = {};
};

class ZstdCodec : public Codec {
 public:
  explicit ZstdCodec(Mode mode)
      : encoder_(mode == kDecompress ? nullptr : ZSTD_createCCtx()),
        decoder_(mode == kDecompress ? ZSTD_createDCtx() : nullptr) {
    if (encoder_ == nullptr && decoder_ == nullptr) throw std::bad_alloc();
    if (mode == kDecompress) {
      // Only the part of a window that the data fills becomes resident.
      ZSTD_DCtx_setParameter(
          decoder_, ZSTD_d_windowLogMax,
          ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    } else {
      ZSTD_CCtx_setParameter(encoder_, ZSTD_c_checksumFlag, 1);
    }
  }
  ~ZstdCodec() override {
    ZSTD_freeCCtx(encoder_);
    ZSTD_freeDCtx(decoder_);
  }

  absl::StatusOr<bool> Step(absl::string_view& in, absl::Span<char>& out,
                            bool last) override {
    ZSTD_inBuffer from = {in.data(), in.size(), 0};
    ZSTD_outBuffer to = {out.data(), out.size(), 0};
    const size_t result =
        decoder_ != nullptr
            ? ZSTD_decompressStream(decoder_, &to, &from)
            : ZSTD_compressStream2(encoder_, &to, &from,
                                   last ? ZSTD_e_end : ZSTD_e_continue);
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
  ZSTD_CCtx* encoder_;
  ZSTD_DCtx* decoder_;
};

class XzCodec : public Codec {
 public:
  explicit XzCodec(Mode mode) : mode_(mode) { StartStream(); }
  ~XzCodec() override { lzma_end(&stream_); }

  absl::StatusOr<bool> Step(absl::string_view& in, absl::Span<char>& out,
                            bool last) override {
    stream_.next_in = reinterpret_cast<const uint8_t*>(in.data());
    stream_.avail_in = in.size();
    stream_.next_out = reinterpret_cast<uint8_t*>(out.data());
    stream_.avail_out = out.size();
    const lzma_ret result = lzma_code(&stream_, last ? LZMA_FINISH : LZMA_RUN);
    in.remove_prefix(in.size() - stream_.avail_in);
    out.remove_prefix(out.size() - stream_.avail_out);
    switch (result) {
      case LZMA_OK:
      case LZMA_BUF_ERROR:
        return false;
      case LZMA_STREAM_END:
        if (mode_ == kDecompress) StartStream();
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
    const lzma_ret result =
        mode_ == kDecompress
            ? lzma_stream_decoder(&stream_, /*memlimit=*/UINT64_MAX,
                                  /*flags=*/0)
            : lzma_easy_encoder(
                  &stream_, mode_ == kCompressQuickly ? 0 : LZMA_PRESET_DEFAULT,
                  LZMA_CHECK_CRC64);
    if (result != LZMA_OK) throw std::bad_alloc();
  }

  Mode mode_;
  lzma_stream stream_ = {};
};

}  // namespace

std::unique_ptr<Codec> MakeGzipCodec(Codec::Mode mode) {
  return std::make_unique<GzipCodec>(mode);
}

std::unique_ptr<Codec> MakeZstdCodec(Codec::Mode mode) {
  return std::make_unique<ZstdCodec>(mode);
}

std::unique_ptr<Codec> MakeXzCodec(Codec::Mode mode) {
  return std::make_unique<XzCodec>(mode);
}

}  // namespace afdo
