#ifndef AFDO_ANALYSIS_PPROF_H_
#define AFDO_ANALYSIS_PPROF_H_

#include "absl/status/status.h"
#include "afdo/analysis/loaded_profile.h"
#include "afdo/io/byte_stream.h"

namespace afdo {

// Writes pprof's profile.proto in gzip form. Each position with a count is a
// sample, at a location whose lines are its inline stack. Lines are offsets
// from the start of their function. The profile must be canonical.
absl::Status WritePprof(const LoadedProfile& loaded, bool demangle,
                        ByteSink& file);

}  // namespace afdo

#endif  // AFDO_ANALYSIS_PPROF_H_
