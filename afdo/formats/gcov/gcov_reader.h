#ifndef AFDO_FORMATS_GCOV_GCOV_READER_H_
#define AFDO_FORMATS_GCOV_GCOV_READER_H_

#include "absl/status/status.h"
#include "afdo/formats/reader.h"
#include "afdo/io/input.h"

namespace afdo {

// Reads any version of GCC's AutoFDO format. The input has the magic.
absl::Status ReadGcov(Input& input, const ReadTarget& target);

}  // namespace afdo

#endif  // AFDO_FORMATS_GCOV_GCOV_READER_H_
