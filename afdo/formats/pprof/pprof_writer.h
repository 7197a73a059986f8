#ifndef AFDO_FORMATS_PPROF_PPROF_WRITER_H_
#define AFDO_FORMATS_PPROF_PPROF_WRITER_H_

#include "absl/status/status.h"
#include "afdo/io/byte_stream.h"
#include "gcov_model/profile.h"

namespace afdo {

// Writes pprof's profile.proto in gzip form. Each position with a count is a
// sample, at a location whose lines are its inline stack. Lines are offsets
// from the start of their function. The profile must be canonical.
absl::Status WritePprof(const Profile& profile, absl::string_view measure,
                        bool demangle, ByteSink& file);

}  // namespace afdo

#endif  // AFDO_FORMATS_PPROF_PPROF_WRITER_H_
