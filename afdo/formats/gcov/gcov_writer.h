#ifndef AFDO_FORMATS_GCOV_GCOV_WRITER_H_
#define AFDO_FORMATS_GCOV_GCOV_WRITER_H_

#include "absl/status/statusor.h"
#include "afdo/formats/writer.h"
#include "afdo/io/byte_stream.h"
#include "gcov_model/profile.h"

namespace afdo {

// Writes a canonical profile in this machine's byte order, the only one that
// its GCC reads. Version 3 gets its final layout.
absl::StatusOr<WriteReport> WriteGcov(const Profile& profile,
                                      const WriteOptions& options,
                                      ByteSink& sink);

}  // namespace afdo

#endif  // AFDO_FORMATS_GCOV_GCOV_WRITER_H_
