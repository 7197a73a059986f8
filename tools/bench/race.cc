#include "tools/bench/race.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "afdo/base/status_macros.h"
#include "afdo/io/directory.h"
#include "afdo/io/file.h"

namespace afdo::bench {
namespace {

constexpr int kNotInstalled = 127;

// A slow peer is not run again once it has had this long.
constexpr double kPatienceSeconds = 8;

struct Usage {
  double seconds = 0;
  double cpu_seconds = 0;
  double megabytes = 0;
};

// A child's peak memory starts from its parent's at the fork, so this process
// must stay small, and leaves heavy work to children.
absl::Status RunCommand(const Settings& settings, const CommandLine& command,
                        Usage& usage) {
  std::vector<char*> argv;
  for (const std::string& word : command)
    argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);
  const absl::Time start = absl::Now();
  const pid_t child = fork();
  if (child == 0) {
    const int null = open("/dev/null", O_RDWR);
    for (const int stream : {0, 1, 2}) dup2(null, stream);
    if (chdir(settings.scratch.c_str()) == 0) execvp(argv[0], argv.data());
    _exit(kNotInstalled);
  }
  int status = -1;
  rusage used = {};
  if (child > 0) wait4(child, &status, 0, &used);
  usage.seconds += absl::ToDoubleSeconds(absl::Now() - start);
  usage.cpu_seconds +=
      absl::ToDoubleSeconds(absl::DurationFromTimeval(used.ru_utime) +
                            absl::DurationFromTimeval(used.ru_stime));
  usage.megabytes = std::max(usage.megabytes,
                             static_cast<double>(used.ru_maxrss) * 1024 / 1e6);
  if (status == 0) return absl::OkStatus();
  return absl::InternalError(absl::StrCat(
      command[0], WIFEXITED(status) && WEXITSTATUS(status) == kNotInstalled
                      ? " is not installed"
                      : " failed"));
}

absl::Status DropFromCache(const std::string& directory) {
  AFDO_ASSIGN_OR_RETURN(const std::vector<std::string> files,
                        ListFiles(directory));
  for (const std::string& name : files) {
    const std::string path = JoinPath(directory, name);
    const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    // Pages that are not on the disk yet would stay.
    if (!file.valid() || fdatasync(file.get()) != 0)
      return FileError(path, "sync");
    posix_fadvise(file.get(), 0, 0, POSIX_FADV_DONTNEED);
  }
  return absl::OkStatus();
}

absl::StatusOr<Usage> RunOnce(const Settings& settings,
                              const Contender& contender) {
  std::filesystem::remove_all(settings.scratch + "/out");
  std::filesystem::create_directory(settings.scratch + "/out");
  if (!settings.cold_directory.empty())
    AFDO_RETURN_IF_ERROR(DropFromCache(settings.cold_directory));
  Usage usage;
  for (const CommandLine& command : contender.commands) {
    AFDO_RETURN_IF_ERROR(RunCommand(settings, command, usage));
  }
  return usage;
}

struct Result {
  double Median(double Usage::* field) {
    std::ranges::sort(runs, {}, field);
    return runs[runs.size() / 2].*field;
  }

  std::vector<Usage> runs;
  double spent = 0;
  absl::Status status;
};

}  // namespace

CommandLine Join(CommandLine start, const CommandLine& rest) {
  start.insert(start.end(), rest.begin(), rest.end());
  return start;
}

std::string Settings::Program(absl::string_view name) const {
  return std::filesystem::absolute(absl::StrCat(programs, "/", name));
}

Contender Library(const Settings& settings, const CommandLine& inputs) {
  const std::string program =
      std::filesystem::absolute(settings.library_program);
  return {"the library", {Join({program, "out/merged"}, inputs)}};
}

absl::Status Prepare(const Settings& settings, const CommandLine& command) {
  Usage unused;
  return RunCommand(settings, command, unused);
}

absl::Status Race(const Settings& settings, absl::string_view title,
                  const std::vector<Contender>& contenders) {
  AFDO_RETURN_IF_ERROR(
      RunOnce(settings, contenders[0]).status());  // Warms the cache.
  std::vector<Result> results(contenders.size());
  for (int run = 0; run < settings.runs; ++run) {
    for (size_t i = 0; i < contenders.size(); ++i) {
      Result& result = results[i];
      if (!result.status.ok() ||
          (contenders[i].is_peer && result.spent > kPatienceSeconds))
        continue;
      const absl::StatusOr<Usage> usage = RunOnce(settings, contenders[i]);
      if (!usage.ok() && !contenders[i].is_peer) return usage.status();
      result.status = usage.status();
      result.spent += result.runs.emplace_back(usage.value_or(Usage())).seconds;
    }
  }
  absl::PrintF("\n%s\n%-36s %4s %10s %10s %10s %8s %8s\n", title, "", "runs",
               "time", "CPU", "memory", "time", "memory");
  for (size_t i = 0; i < contenders.size(); ++i) {
    Result& result = results[i];
    if (!result.status.ok()) {
      absl::PrintF("%-36s %s\n", contenders[i].name, result.status.message());
      continue;
    }
    const double seconds = result.Median(&Usage::seconds);
    const double megabytes = result.Median(&Usage::megabytes);
    absl::PrintF("%-36s %4d %7.1f ms %7.1f ms %7.1f MB %7.2fx %7.2fx\n",
                 contenders[i].name, result.runs.size(), seconds * 1e3,
                 result.Median(&Usage::cpu_seconds) * 1e3, megabytes,
                 seconds / results[0].Median(&Usage::seconds),
                 megabytes / results[0].Median(&Usage::megabytes));
  }
  std::fflush(stdout);
  return absl::OkStatus();
}

}  // namespace afdo::bench
