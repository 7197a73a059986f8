#ifndef TOOLS_BENCH_RECORDING_SUITE_H_
#define TOOLS_BENCH_RECORDING_SUITE_H_

#include "tools/bench/race.h"
#include "tools/bench/workload.h"

namespace afdo::bench {

struct RecordedProgram {
  std::string path;
  bool has_branch_stacks = false;  // create_gcov must be told.
};

// The first recording against create_gcov, and then all of them against one
// run of it for each and profile_merger.
absl::Status RaceRecordings(const Settings& settings, const Workload& workload,
                            const RecordedProgram& program);

}  // namespace afdo::bench

#endif  // TOOLS_BENCH_RECORDING_SUITE_H_
