#ifndef AFDO_CLI_COMMON_PROGRAM_H_
#define AFDO_CLI_COMMON_PROGRAM_H_

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "afdo/cli/common/console.h"
#include "afdo/cli/common/options.h"

namespace afdo {

// Does a program's work once its options are set. Returns the exit status.
using ProgramBody = absl::FunctionRef<absl::StatusOr<int>(
    const GivenOptions& options, Console& console)>;

// What every `main` does: sets up the process, expands response files, parses
// the options, answers --help and --version, runs `body` and reports an error.
// Any failure, running out of memory included, exits with `failure_status`.
int RunProgram(Command command, int argc, char** argv, int failure_status,
               ProgramBody body);

// Suits the allocator to a short run that grows fast. It changes the whole
// process, so it is for programs and not for the library.
void TuneHeap();

}  // namespace afdo

#endif  // AFDO_CLI_COMMON_PROGRAM_H_
