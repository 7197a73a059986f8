#ifndef AFDO_CLI_SHOW_SHOW_COMMAND_H_
#define AFDO_CLI_SHOW_SHOW_COMMAND_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "afdo/cli/report/report_flags.h"
#include "afdo/transform/filter_functions.h"

namespace afdo {

struct ShowFlags : ReportFlags {
  bool lists_functions() const { return all || !functions.empty(); }

  bool all = false;
  NamePatterns functions;
  bool check = false;
  std::optional<int> gcc;
  std::string binary;
  std::optional<double> min_match;
  std::string pprof;
};

Command ShowCommand(ShowFlags& flags);

absl::StatusOr<int> RunShow(const ShowFlags& flags);

}  // namespace afdo

#endif  // AFDO_CLI_SHOW_SHOW_COMMAND_H_
