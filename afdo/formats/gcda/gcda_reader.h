#ifndef AFDO_FORMATS_GCDA_GCDA_READER_H_
#define AFDO_FORMATS_GCDA_GCDA_READER_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "afdo/io/input.h"
#include "gcov_model/gcda/gcda_file.h"

namespace afdo {

enum class GcdaContent {
  kNone,
  kFile,
  kStream,  // Named files, one after another: what gcov-tool merge-stream
            // takes.
};

// From a file's first kGcdaSignatureSize bytes. Sampled profiles have the same
// magic number, but no GCC release for a version.
inline constexpr size_t kGcdaSignatureSize = 8;
GcdaContent GcdaContentOf(absl::string_view start);

// Reads all of `input` into `file`, whose memory is reused.
absl::Status ReadGcda(Input& input, GcdaFile& file);

// Reads one file of a stream, and returns its name: a relative path with no
// `.` or `..` in it.
absl::StatusOr<std::string> ReadStreamedGcda(Input& input, GcdaFile& file);

// Reads each file of a stream. `bytes` are its part of the input's window.
using StreamedGcdaConsumer = absl::FunctionRef<absl::Status(
    const std::string& path, const GcdaFile& file, absl::string_view bytes)>;
absl::Status ReadGcdaStream(Input& input, StreamedGcdaConsumer consume);

}  // namespace afdo

#endif  // AFDO_FORMATS_GCDA_GCDA_READER_H_
