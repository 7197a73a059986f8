#ifndef AFDO_FORMATS_PROFILE_IO_H_
#define AFDO_FORMATS_PROFILE_IO_H_

#include "absl/status/statusor.h"
#include "afdo/formats/reader.h"
#include "afdo/formats/writer.h"
#include "afdo/io/byte_stream.h"
#include "afdo/io/input.h"
#include "gcov_model/profile.h"

namespace afdo {

// Reads a sampled profile to its end, in whichever format its content shows.
// To get a Profile, merge one input: see afdo/merge/merge_files.h.
absl::Status ReadFunctions(Input& input, const ReadTarget& target);

// Canonicalizes and writes `profile`, so that the bytes depend on its content
// alone. What the format cannot tell apart must have been joined already: see
// afdo/transform/convert.h. If the file has hashes for names, so does `profile`
// afterwards.
absl::StatusOr<WriteReport> WriteProfile(Profile& profile,
                                         const WriteOptions& options,
                                         ByteSink& sink);

}  // namespace afdo

#endif  // AFDO_FORMATS_PROFILE_IO_H_
