#ifndef AFDO_FORMATS_GCOV_GCOV_FORMAT_H_
#define AFDO_FORMATS_GCOV_GCOV_FORMAT_H_

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "afdo/formats/format.h"
#include "afdo/io/byte_stream.h"
#include "afdo/io/input.h"
#include "gcov_model/profile.h"

namespace afdo {

// Whether the window starts as that version of GCC's AutoFDO format does.
bool IsGcovFile(Input& input, Format format);
absl::Status ReadGcov(Input& input, const ReadTarget& target);

// Canonicalizes `profile` and writes it in this machine's byte order, the only
// one that its GCC reads. Version 3 gets its final layout.
absl::StatusOr<WriteReport> WriteGcov(Profile& profile,
                                      const WriteOptions& options,
                                      ByteSink& sink);

}  // namespace afdo

#endif  // AFDO_FORMATS_GCOV_GCOV_FORMAT_H_
