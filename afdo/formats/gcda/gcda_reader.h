#ifndef AFDO_FORMATS_GCDA_GCDA_READER_H_
#define AFDO_FORMATS_GCDA_GCDA_READER_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "afdo/io/input.h"
#include "gcov_model/gcda/gcda_file.h"

namespace afdo {

// A stream is named files, one after another.
bool IsGcdaStream(absl::string_view start);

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
