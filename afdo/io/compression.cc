#include "afdo/io/compression.h"

#include <algorithm>
#include <array>

#include "absl/strings/match.h"
#include "afdo/base/raw_vector.h"
#include "afdo/base/status_macros.h"
#include "afdo/io/codecs.h"

namespace afdo {
namespace {

constexpr size_t kBufferSize = 128 << 10;

bool StartsGzip(absl::string_view start) {
  return absl::StartsWith(start, "\x1f\x8b");
}

bool StartsZstd(absl::string_view start) {
  // A frame to skip has one of sixteen numbers.
  return absl::StartsWith(start, "\x28\xb5\x2f\xfd") ||
         (start.size() >= 4 && (start[0] & 0xf0) == 0x50 &&
          start.substr(1, 3) == "\x2a\x4d\x18");
}

bool StartsXz(absl::string_view start) {
  return absl::StartsWith(start, "\xfd\x37\x7a\x58");
}

struct Method {
  Compression compression;
  absl::string_view extension;
  bool (*starts)(absl::string_view start);
  std::unique_ptr<Codec> (*make_codec)(Codec::Mode mode);
};

constexpr std::array<Method, 3> kMethods = {{
    {Compression::kGzip, ".gz", StartsGzip, MakeGzipCodec},
    {Compression::kZstd, ".zst", StartsZstd, MakeZstdCodec},
    {Compression::kXz, ".xz", StartsXz, MakeXzCodec},
}};

std::unique_ptr<Codec> MakeCodec(Compression compression, Codec::Mode mode) {
  return std::ranges::find(kMethods, compression, &Method::compression)
      ->make_codec(mode);
}

class DecompressingSource : public ByteSource {
 public:
  DecompressingSource(Compression compression, absl::string_view start,
                      std::unique_ptr<ByteSource> source)
      : codec_(MakeCodec(compression, Codec::kDecompress)),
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
      if (ended_) {
        if (starved) return 0;
        // Tapes and block devices pad a stream with zeros.
        unread_.remove_prefix(
            std::min(unread_.find_first_not_of('\0'), unread_.size()));
        if (unread_.empty()) continue;
      }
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
      : codec_(MakeCodec(compression,
                         quickly ? Codec::kCompressQuickly : Codec::kCompress)),
        sink_(sink) {}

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
  for (const Method& method : kMethods) {
    if (method.starts(start)) return method.compression;
  }
  return Compression::kNone;
}

Compression CompressionOfName(absl::string_view path) {
  for (const Method& method : kMethods) {
    if (absl::EndsWithIgnoreCase(path, method.extension))
      return method.compression;
  }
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
