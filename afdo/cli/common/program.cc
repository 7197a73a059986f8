#include "afdo/cli/common/program.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <new>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/base/version.h"
#include "afdo/cli/common/help.h"
#include "afdo/cli/common/options.h"
#include "afdo/io/file.h"
#include "afdo/io/temporary.h"

namespace afdo {
namespace {

// For handlers, which take no arguments.
absl::string_view program_name;
int fatal_status = 1;

[[noreturn]] void Die(absl::string_view cause) {
  // Threads tend to run out of memory together. The first ends the process.
  static std::atomic_flag dying;
  while (dying.test_and_set()) pause();
  for (const absl::string_view part :
       {program_name, absl::string_view(": error: "), cause,
        absl::string_view("\n")}) {
    WriteFully(STDERR_FILENO, part);
  }
  RemoveTemporaryFiles();
  _exit(fatal_status);
}

void DieOfException() {
  try {
    if (std::current_exception() != nullptr) throw;
  } catch (const std::bad_alloc&) {
    Die("out of memory");
  } catch (const std::exception& exception) {
    Die(exception.what());
  }
  std::abort();
}

void CleanUpAndResend(int signal) {
  RemoveTemporaryFiles();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

// Else a file that we open would take the number, and get our messages.
void OccupyClosedStandardStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // The wrong direction, so that using the stream still fails.
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

void SetUpProcess() {
  OccupyClosedStandardStreams();
  std::set_new_handler([] { Die("out of memory"); });
  std::set_terminate(DieOfException);
  for (const int signal :
       {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGALRM, SIGXCPU}) {
    // Under nohup, a signal that was ignored stays so.
    if (std::signal(signal, CleanUpAndResend) == SIG_IGN)
      std::signal(signal, SIG_IGN);
  }
  // A file size limit then fails the write, which gets a message.
  std::signal(SIGXFSZ, SIG_IGN);
  TuneHeap();
}

absl::StatusOr<int> ParseAndRun(Command& command,
                                const std::vector<std::string>& typed,
                                Console& console, ProgramBody body) {
  bool help = false;
  bool version = false;
  std::optional<size_t> generate;
  command.groups.push_back(
      {"Information",
       {{{"help", "h"}, "", "Print this help.", SetSwitch(help)},
        {{"version", "v"}, "", "Print the version.", SetSwitch(version)},
        {{"generate"},
         "KIND",
         "Print the man page (man), or a completion script (bash, zsh).",
         [&](absl::string_view text) {
           AFDO_ASSIGN_OR_RETURN(generate,
                                 ParseChoice(text, {"man", "bash", "zsh"}));
           return absl::OkStatus();
         }}}});
  AFDO_ASSIGN_OR_RETURN(std::vector<std::string> arguments,
                        ExpandResponseFiles(typed));
  if (command.respell != nullptr) command.respell(command, arguments);
  AFDO_ASSIGN_OR_RETURN(const GivenOptions options,
                        ParseOptions(command, arguments));
  if (!help && !version && !generate) return body(options, console);
  constexpr std::array kGenerators = {ManPage, BashCompletion, ZshCompletion};
  const std::string text = help ? HelpText(command)
                           : version
                               ? absl::StrCat(command.name, " ", kVersion, "\n")
                               : kGenerators[*generate](command);
  if (!WriteFully(STDOUT_FILENO, text))
    return FileError("standard output", "write");
  return 0;
}

}  // namespace

int RunProgram(Command command, int argc, char** argv, int failure_status,
               ProgramBody body) {
  program_name = command.name;
  fatal_status = failure_status;
  SetUpProcess();
  Console console(command.name);
  const absl::StatusOr<int> status =
      ParseAndRun(command, {argv + 1, argv + argc}, console, body);
  if (!status.ok()) console.Error(status.status().message());
  return status.value_or(failure_status);
}

}  // namespace afdo
