#include "afdo/io/compression.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <new>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/raw_vector.h"
#include "afdo/base/status_macros.h"

namespace afdo {
namespace {

constexpr size_t kBufferSize = 128 << 10;

// One direction of one library.
class Codec {
 public:
  Codec() = default;
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  virtual ~Codec() = default;

  // Advances both ranges. Returns whether a stream has ended.
  virtual absl::StatusOr<bool> Step(absl::string_view& in,
                                    absl::Span<char>& out, bool last) = 0;
};

class GzipCodec : public Codec {
 public:
  GzipCodec(bool compress, int level) : compress_(compress) {
    constexpr int kGzipWindow = 16 + MAX_WBITS;
    const int result = compress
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
    if (result != Z_STREAM_END) {
      return absl::DataLossError(
          absl::StrCat("bad gzip data: ",
                       stream_.msg != nullptr ? stream_.msg : zError(result)));
    }
    if (!compress_) inflateReset(&stream_);  // Another member may follow.
    return true;
  }

 private:
  bool compress_;
  z_stream stream_ = {};
};

class ZstdCodec : public Codec {
 public:
  explicit ZstdCodec(bool compress)
      : encoder_(compress ? ZSTD_createCCtx() : nullptr),
        decoder_(compress ? nullptr : ZSTD_createDCtx()) {
    if (encoder_ == nullptr && decoder_ == nullptr) throw std::bad_alloc();
    if (compress) ZSTD_CCtx_setParameter(encoder_, ZSTD_c_checksumFlag, 1);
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

std::unique_ptr<Codec> MakeCodec(Compression compression, bool compress,
                                 bool quickly = false) {
  if (compression == Compression::kGzip) {
    return std::make_unique<GzipCodec>(
        compress, quickly ? Z_BEST_SPEED : Z_DEFAULT_COMPRESSION);
  }
  return std::make_unique<ZstdCodec>(compress);
}

class DecompressingSource : public ByteSource {
 public:
  DecompressingSource(Compression compression, absl::string_view start,
                      std::unique_ptr<ByteSource> source)
      : codec_(MakeCodec(compression, false)),
        source_(std::move(source)),
        buffer_(std::max(kBufferSize, start.size())),
        unread_(buffer_.data(), start.copy(buffer_.data(), start.size())),
        compressed_(start.size()) {}

  absl::StatusOr<size_t> Read(absl::Span<char> buffer) override {
    absl::Span<char> room = buffer;
    while (room.size() == buffer.size()) {
      if (unread_.empty()) {
        AFDO_ASSIGN_OR_RETURN(const size_t size,
                              source_->Read(absl::MakeSpan(buffer_)));
        unread_ = {buffer_.data(), size};
        compressed_ += size;
      }
      const bool starved = unread_.empty();
      if (starved && ended_) return 0;
      AFDO_ASSIGN_OR_RETURN(ended_, codec_->Step(unread_, room, false));
      if (starved && !ended_ && room.size() == buffer.size()) {
        return absl::DataLossError("the compressed data is cut short");
      }
    }
    expanded_ += buffer.size() - room.size();
    if (!IsPlausibleExpansion(compressed_, expanded_)) {
      return absl::ResourceExhaustedError(
          "the data expands more than 200 times, which no real profile does; "
          "if it is one, decompress it first");
    }
    return buffer.size() - room.size();
  }

 private:
  std::unique_ptr<Codec> codec_;
  std::unique_ptr<ByteSource> source_;
  RawVector<char> buffer_;
  absl::string_view unread_;
  uint64_t compressed_;
  uint64_t expanded_ = 0;
  bool ended_ = false;
};

class CompressingSink : public ByteSink {
 public:
  CompressingSink(Compression compression, ByteSink& sink, bool quickly)
      : codec_(MakeCodec(compression, true, quickly)), sink_(sink) {}

  absl::Status Write(absl::string_view bytes) override {
    while (!bytes.empty()) AFDO_RETURN_IF_ERROR(Step(bytes, false).status());
    return absl::OkStatus();
  }

  absl::Status Finish() override {
    absl::string_view nothing;
    for (bool ended = false; !ended;) {
      AFDO_ASSIGN_OR_RETURN(ended, Step(nothing, true));
    }
    return sink_.Finish();
  }

 private:
  absl::StatusOr<bool> Step(absl::string_view& bytes, bool last) {
    absl::Span<char> room = absl::MakeSpan(buffer_);
    AFDO_ASSIGN_OR_RETURN(const bool ended, codec_->Step(bytes, room, last));
    AFDO_RETURN_IF_ERROR(
        sink_.Write({buffer_.data(), buffer_.size() - room.size()}));
    return ended;
  }

  std::unique_ptr<Codec> codec_;
  ByteSink& sink_;
  RawVector<char> buffer_ = RawVector<char>(kBufferSize);
};

class ForwardingSink : public ByteSink {
 public:
  explicit ForwardingSink(ByteSink& sink) : sink_(sink) {}

  absl::Status Write(absl::string_view bytes) override {
    return sink_.Write(bytes);
  }
  absl::Status Finish() override { return sink_.Finish(); }

 private:
  ByteSink& sink_;
};

}  // namespace

Compression CompressionOfContent(absl::string_view start) {
  if (absl::StartsWith(start, "\x1f\x8b")) return Compression::kGzip;
  // pzstd starts with a skippable frame.
  if (absl::StartsWith(start, "\x28\xb5\x2f\xfd") ||
      absl::StartsWith(start, "\x50\x2a\x4d\x18")) {
    return Compression::kZstd;
  }
  return Compression::kNone;
}

Compression CompressionOfName(absl::string_view path) {
  if (absl::EndsWithIgnoreCase(path, ".gz")) return Compression::kGzip;
  if (absl::EndsWithIgnoreCase(path, ".zst")) return Compression::kZstd;
  return Compression::kNone;
}

std::unique_ptr<ByteSource> Decompress(Compression compression,
                                       absl::string_view start,
                                       std::unique_ptr<ByteSource> source) {
  return std::make_unique<DecompressingSource>(compression, start,
                                               std::move(source));
}

std::unique_ptr<ByteSink> Compress(Compression compression, ByteSink& sink,
                                   bool quickly) {
  if (compression == Compression::kNone)
    return std::make_unique<ForwardingSink>(sink);
  return std::make_unique<CompressingSink>(compression, sink, quickly);
}

}  // namespace afdo
