#ifndef AFDO_CLI_REPORT_EXPORT_H_
#define AFDO_CLI_REPORT_EXPORT_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "afdo/io/byte_stream.h"

namespace afdo {

// Replaces the file at `path` by what `write` gives, unless it is a profile: a
// forgotten file name would otherwise make the first input the output.
absl::Status Export(const std::string& path,
                    absl::FunctionRef<absl::Status(ByteSink&)> write);

}  // namespace afdo

#endif  // AFDO_CLI_REPORT_EXPORT_H_
