#ifndef AFDO_FORMATS_GCOV_GCOV_READER_H_
#define AFDO_FORMATS_GCOV_GCOV_READER_H_

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "afdo/formats/reader.h"
#include "afdo/io/input.h"

namespace afdo {

// True of AutoFDO files and .gcda files alike, in either byte order.
bool HasGcovMagic(absl::string_view start);

// Whether a file with that magic is an instrumented .gcda, by its version.
bool IsInstrumentedGcov(absl::string_view start);

// Reads any version of GCC's AutoFDO format. The input has the magic.
absl::Status ReadGcov(Input& input, const ReadTarget& target);

}  // namespace afdo

#endif  // AFDO_FORMATS_GCOV_GCOV_READER_H_
