#ifndef AFDO_FORMATS_PERF_PERF_FORMAT_H_
#define AFDO_FORMATS_PERF_PERF_FORMAT_H_

#include "absl/status/statusor.h"
#include "afdo/io/input.h"
#include "gcov_model/recording.h"

namespace afdo {

// What `perf record` writes to a file or a pipe, as Linux specifies it in
// tools/perf/Documentation/perf.data-file-format.txt. It is read in one pass,
// on the threads of the caller's pool, if it has one: see WithThreadPool().
bool IsPerfData(absl::string_view start);
absl::StatusOr<Recording> ReadPerfData(Input& input,
                                       const SampleChoice& choice);

// create_gcov's text: the lists of FIRST-LAST:COUNT, ADDRESS:COUNT and
// SOURCE->TARGET:COUNT, each after its length. Offsets are hexadecimal.
bool IsSampleText(absl::string_view start);
absl::StatusOr<Recording> ReadSampleText(Input& input,
                                         const SampleChoice& choice);

}  // namespace afdo

#endif  // AFDO_FORMATS_PERF_PERF_FORMAT_H_
