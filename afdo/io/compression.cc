#include "afdo/io/compression.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "afdo/base/parallel.h"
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
  std::unique_ptr<Decompressor> (*make_decompressor)();
  size_t
      read_ahead;  // The most that the decompressor gains from seeing at once.
  std::string (*pack)(absl::string_view bytes, int level);
  int level;
  size_t block_size;  // Of a stream that we write.
};

constexpr std::array<Method, 3> kMethods = {{
    {Compression::kGzip, ".gz", StartsGzip, MakeGzipDecompressor, 8 << 20,
     PackGzip, 1, kGzipBlockSize},
    {Compression::kZstd, ".zst", StartsZstd, MakeZstdDecompressor, 0, PackZstd,
     3, 1 << 20},
    {Compression::kXz, ".xz", StartsXz, MakeXzDecompressor, 0, PackXz, 6,
     8 << 20},
}};

const Method& MethodOf(Compression compression) {
  return *std::ranges::find(kMethods, compression, &Method::compression);
}

class DecompressingSource : public ByteSource {
 public:
  DecompressingSource(const Method& method, absl::string_view start,
                      std::unique_ptr<ByteSource> source, uint64_t ready)
      : decompressor_(method.make_decompressor()),
        source_(std::move(source)),
        reads_ahead_(ready != 0 && method.read_ahead != 0),
        buffer_(std::max<uint64_t>(
            kBufferSize,
            start.size() + std::min<uint64_t>(ready, method.read_ahead))),
        unread_(buffer_.data(), start.copy(buffer_.data(), start.size())),
        compressed_(start.size()) {}

  absl::StatusOr<size_t> Read(absl::Span<char> buffer) override {
    absl::Span<char> room = buffer;
    while (room.size() == buffer.size()) {
      if (std::exchange(reads_ahead_, false) || unread_.empty()) {
        AFDO_ASSIGN_OR_RETURN(
            const size_t size,
            source_->Read(absl::MakeSpan(buffer_).subspan(unread_.size())));
        unread_ = {buffer_.data(), unread_.size() + size};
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
      AFDO_ASSIGN_OR_RETURN(ended_, decompressor_->Step(unread_, room));
      if (starved && !ended_ && room.size() == buffer.size()) {
        return absl::DataLossError("the compressed data is cut short");
      }
    }
    expanded_ += buffer.size() - room.size();
    if (!IsPlausibleExpansion(compressed_ - unread_.size(), expanded_)) {
      return absl::ResourceExhaustedError(
          "the data expands more than 200 times, which no real profile does; "
          "if it is one, decompress it first");
    }
    return buffer.size() - room.size();
  }

 private:
  std::unique_ptr<Decompressor> decompressor_;
  std::unique_ptr<ByteSource> source_;
  bool reads_ahead_;  // Before the first step.
  RawVector<char> buffer_;
  absl::string_view unread_;
  uint64_t compressed_;
  uint64_t expanded_ = 0;
  bool ended_ = false;
};

class CompressingSink : public ByteSink {
 public:
  CompressingSink(const Method& method, ByteSink& sink, int jobs)
      : method_(method), sink_(sink), jobs_(jobs) {
    // Enough that threads seldom wait for the last block.
    constexpr size_t kBytesPerThread = 2 << 20;
    // It also bounds xz's threads, each of which takes 100 MB.
    constexpr size_t kMostHeld = 32 << 20;
    most_ = std::min(jobs * std::max(method.block_size, kBytesPerThread),
                     kMostHeld);
  }

  absl::Status Write(absl::string_view bytes) override {
    while (!bytes.empty()) {
      if (held_.size() == most_) AFDO_RETURN_IF_ERROR(Flush());
      const size_t size = std::min(bytes.size(), most_ - held_.size());
      held_.append(bytes.data(), size);
      bytes.remove_prefix(size);
    }
    return absl::OkStatus();
  }

  absl::Status Finish() override {
    AFDO_RETURN_IF_ERROR(Flush());
    return sink_.Finish();
  }

 private:
  // Nothing is held only if nothing was written, which takes a stream too.
  absl::Status Flush() {
    const size_t block = method_.block_size;
    std::vector<std::string> streams(
        std::max<size_t>(1, (held_.size() + block - 1) / block));
    ParallelFor(streams.size(), jobs_, [&](size_t i, int) {
      streams[i] = method_.pack(
          absl::string_view(held_).substr(i * block, block), method_.level);
    });
    held_.clear();
    for (const std::string& stream : streams)
      AFDO_RETURN_IF_ERROR(sink_.Write(stream));
    return absl::OkStatus();
  }

  const Method& method_;
  ByteSink& sink_;
  int jobs_;
  size_t most_;  // A whole number of blocks.
  std::string held_;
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
                                       std::unique_ptr<ByteSource> source,
                                       uint64_t ready) {
  return std::make_unique<DecompressingSource>(MethodOf(compression), start,
                                               std::move(source), ready);
}

std::unique_ptr<ByteSink> Compress(Compression compression, ByteSink& sink,
                                   int jobs) {
  if (compression == Compression::kNone)
    return std::make_unique<ForwardingSink>(sink);
  return std::make_unique<CompressingSink>(MethodOf(compression), sink, jobs);
}

}  // namespace afdo
