#ifndef TOOLS_BENCH_RACE_H_
#define TOOLS_BENCH_RACE_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace afdo::bench {

using CommandLine = std::vector<std::string>;

CommandLine Join(CommandLine start, const CommandLine& rest);

struct Contender {
  std::string name;
  // Run one after another and timed together, in the scratch directory. Their
  // output goes under `out/`, which is emptied before each run.
  std::vector<CommandLine> commands;
  // A peer that is not installed or fails is reported; we must not fail.
  bool is_peer = false;
};

struct Settings {
  std::string programs;  // The directory of ours.
  std::string library_program;
  std::string scratch;
  int runs = 7;
  // If given, its files leave the page cache before each run.
  std::string cold_directory;

  std::string Program(absl::string_view name) const;
};

// The manual's example of the library, merging `inputs`.
Contender Library(const Settings& settings, const CommandLine& inputs);

// Runs the contenders in turns as whole processes, and
// prints a table of median times and peak memory, as ratios to the first too.
absl::Status Race(const Settings& settings, absl::string_view title,
                  const std::vector<Contender>& contenders);

// Runs one command that prepares a workload, in the scratch directory.
absl::Status Prepare(const Settings& settings, const CommandLine& command);

}  // namespace afdo::bench

#endif  // TOOLS_BENCH_RACE_H_
