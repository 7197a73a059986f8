#include "afdo/io/input.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "afdo/base/parallel.h"
#include "afdo/base/status_macros.h"
#include "afdo/io/compression.h"

namespace afdo {
namespace {

class FileSource : public ByteSource {
 public:
  FileSource(FileDescriptor file, uint64_t size, Digest* digest)
      : file_(std::move(file)), expected_(size), digest_(digest) {}

  absl::StatusOr<size_t> Read(absl::Span<char> buffer) override {
    if (ended_) return 0;
    AFDO_ASSIGN_OR_RETURN(const size_t size, ReadSome(buffer));
    if (size == 0 && expected_ != 0) return Shrank();
    // There was room for more, so asking again would only cost a system call.
    ended_ = size == expected_ && expected_ < buffer.size();
    expected_ -= std::min<uint64_t>(expected_, size);
    if (digest_ != nullptr) digest_->Add({buffer.data(), size});
    return size;
  }

 private:
  static absl::Status Shrank() {
    return absl::DataLossError("the file shrank while it was being read");
  }
  static absl::StatusOr<size_t> SizeRead(ssize_t result) {
    if (result < 0) return absl::ErrnoToStatus(errno, "cannot read");
    return result;
  }

  // Threads share a long read, since the kernel's copying is most of its time.
  absl::StatusOr<size_t> ReadSome(absl::Span<char> buffer) {
    constexpr size_t kLeastShare = 512 << 10;
    const size_t size = std::min<uint64_t>(buffer.size(), expected_);
    const int jobs = std::min<size_t>(PoolJobs(), size / kLeastShare);
    if (jobs <= 1) {
      return SizeRead(
          TEMP_FAILURE_RETRY(read(file_.get(), buffer.data(), buffer.size())));
    }
    AFDO_ASSIGN_OR_RETURN(const size_t after,
                          SizeRead(lseek(file_.get(), size, SEEK_CUR)));
    AFDO_RETURN_IF_ERROR(TryForEachSlice(
        size, size / jobs + 1, jobs, [&](size_t at, size_t end) {
          while (at < end) {
            AFDO_ASSIGN_OR_RETURN(
                const size_t some,
                SizeRead(TEMP_FAILURE_RETRY(pread(
                    file_.get(), &buffer[at], end - at, after - size + at))));
            if (some == 0) return Shrank();
            at += some;
          }
          return absl::OkStatus();
        }));
    return size;
  }

  FileDescriptor file_;
  uint64_t expected_;
  Digest* digest_;
  bool ended_ = false;
};

// resize() would move the old bytes one at a time, as the allocator is ours.
void Grow(size_t size, RawVector<char>& buffer) {
  if (size > buffer.capacity()) {
    RawVector<char> larger(std::max(size, 2 * buffer.size()));
    std::ranges::copy(buffer, larger.begin());
    buffer.swap(larger);
  }
  buffer.resize(size);
}

}  // namespace

std::string NameOfInput(const std::string& path) {
  return path == kStandardStream ? "standard input" : path;
}

absl::StatusOr<Input> Input::Open(const std::string& path, Digest* digest,
                                  size_t piece_size) {
  FileDescriptor file(path == kStandardStream
                          ? dup(STDIN_FILENO)
                          : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.valid()) return FileError(path, "open");
  // Standard input may be a file that was partly read.
  const off_t start =
      path == kStandardStream ? lseek(file.get(), 0, SEEK_CUR) : 0;
  return FromDescriptor(NameOfInput(path), std::move(file), digest, piece_size,
                        start);
}

Input Input::FromDescriptor(std::string name, FileDescriptor file,
                            Digest* digest, size_t piece_size, off_t start) {
  Input input(std::move(name));
  input.piece_size_ = piece_size;
  struct stat status;
  if (fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode))
    input.size_ = std::max<off_t>(0, status.st_size - start);
  input.source_ = std::make_unique<FileSource>(std::move(file),
                                               input.size_.value_or(0), digest);
  if (!input.Fill(4)) return input;
  if (const Compression compression = CompressionOfContent(input.window_);
      compression != Compression::kNone) {
    // Smaller pieces are for a look at the start.
    const uint64_t ready =
        piece_size < kPieceSize
            ? 0
            : input.remaining().value_or(input.window_.size()) -
                  input.window_.size();
    input.source_ =
        Decompress(compression, input.window_, std::move(input.source_), ready);
    input.window_ = {};
    input.end_offset_ = 0;
    input.size_.reset();
    input.is_compressed_ = true;
  }
  return input;
}

Input Input::FromBytes(std::string name, absl::string_view bytes) {
  Input input(std::move(name));
  input.window_ = bytes;
  input.size_ = input.end_offset_ = bytes.size();
  return input;
}

bool Input::Refill(size_t size) {
  if (source_ == nullptr) return false;
  size_t filled = window_.size();
  if (filled != 0) std::memmove(buffer_.data(), window_.data(), filled);
  while (filled < size && source_ != nullptr) {
    if (filled == buffer_.size()) {
      // One byte more than the file has lets the next read find its end.
      const size_t wanted =
          size_ >= end_offset_
              ? std::min<size_t>(std::max(size, piece_size_),
                                 filled + *size_ - end_offset_ + 1)
              : std::max(2 * filled, piece_size_);
      Grow(std::min(wanted, kMaxWindow), buffer_);
    }
    const absl::StatusOr<size_t> count =
        filled == kMaxWindow
            ? absl::ResourceExhaustedError(
                  "more than 4 GiB would have to be held at once")
            : source_->Read(absl::MakeSpan(buffer_).subspan(
                  filled, std::max(size - filled, piece_size_)));
    if (!count.ok()) read_error_ = Error(end_offset_, count.status().message());
    if (count.value_or(0) == 0) source_ = nullptr;
    filled += count.value_or(0);
    end_offset_ += count.value_or(0);
  }
  window_ = {buffer_.data(), filled};
  return filled >= size;
}

absl::StatusOr<absl::string_view> Input::ReadAll() {
  Fill(SIZE_MAX);
  AFDO_RETURN_IF_ERROR(read_error_);
  return window_;
}

std::optional<uint64_t> Input::remaining() const {
  if (size_ < end_offset_) return std::nullopt;
  return *size_ - offset();
}

absl::Status Input::Finish() {
  do {
    Skip(window_.size());
  } while (Fill(1));
  return read_error_;
}

absl::Status Input::Error(uint64_t offset, absl::string_view cause) const {
  return absl::InvalidArgumentError(
      absl::StrCat(name_, ": byte ", offset, ": ", cause));
}

absl::Status Input::Truncated(absl::string_view what) const {
  AFDO_RETURN_IF_ERROR(read_error_);
  return absl::OutOfRangeError(
      Error(end_offset_, absl::StrCat("truncated: the file ends in ", what))
          .message());
}

absl::StatusOr<std::string> ReadFile(const std::string& path, Digest* digest) {
  AFDO_ASSIGN_OR_RETURN(Input input, Input::Open(path, digest));
  AFDO_ASSIGN_OR_RETURN(const absl::string_view contents, input.ReadAll());
  return std::string(contents);
}

}  // namespace afdo
