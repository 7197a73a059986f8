#ifndef AFDO_IO_BYTE_STREAM_H_
#define AFDO_IO_BYTE_STREAM_H_

#include <cstddef>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace afdo {

class ByteSource {
 public:
  virtual ~ByteSource() = default;

  // Fills the start of `buffer`, and returns how much. 0 is the end. An error
  // gives only the cause: the caller knows the file and the place.
  virtual absl::StatusOr<size_t> Read(absl::Span<char> buffer) = 0;
};

class ByteSink {
 public:
  virtual ~ByteSink() = default;

  virtual absl::Status Write(absl::string_view bytes) = 0;

  // Writes what is held back. Nothing is written afterwards.
  virtual absl::Status Finish() { return absl::OkStatus(); }
};

class StringSink : public ByteSink {
 public:
  absl::Status Write(absl::string_view bytes) override {
    contents_.append(bytes.data(), bytes.size());
    return absl::OkStatus();
  }
  std::string& contents() { return contents_; }

 private:
  std::string contents_;
};

}  // namespace afdo

#endif  // AFDO_IO_BYTE_STREAM_H_
