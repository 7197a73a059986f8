#ifndef TOOLS_BENCH_SINGLE_INPUT_SUITE_H_
#define TOOLS_BENCH_SINGLE_INPUT_SUITE_H_

#include "absl/status/status.h"
#include "tools/bench/race.h"
#include "tools/bench/workload.h"

namespace afdo::bench {

// Takes the workload's sum for the only input, as with a running total. Times
// all threads against one in each format, and then compression.
absl::Status RaceSingleInput(const Settings& settings,
                             const Workload& workload);

}  // namespace afdo::bench

#endif  // TOOLS_BENCH_SINGLE_INPUT_SUITE_H_
