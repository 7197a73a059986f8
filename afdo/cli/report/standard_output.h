#ifndef AFDO_CLI_REPORT_STANDARD_OUTPUT_H_
#define AFDO_CLI_REPORT_STANDARD_OUTPUT_H_

#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace afdo {

absl::Status WriteStandardOutput(absl::string_view bytes);

// A buffer in front of that. It keeps the first error, and writes no more.
class StandardOutput {
 public:
  void Add(absl::string_view text);
  absl::Status Flush();

  const absl::Status& status() const { return status_; }

 private:
  std::string pending_;
  absl::Status status_;
};

}  // namespace afdo

#endif  // AFDO_CLI_REPORT_STANDARD_OUTPUT_H_
