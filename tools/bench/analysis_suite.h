#ifndef TOOLS_BENCH_ANALYSIS_SUITE_H_
#define TOOLS_BENCH_ANALYSIS_SUITE_H_

#include "absl/status/status.h"
#include "tools/bench/race.h"
#include "tools/bench/workload.h"

namespace afdo::bench {

// Times afdo_show and afdo_diff on the workload's first and last inputs, with
// llvm-profdata where it reads them, and then on the sum and on all inputs.
absl::Status RaceAnalysis(const Settings& settings, const Workload& workload);

}  // namespace afdo::bench

#endif  // TOOLS_BENCH_ANALYSIS_SUITE_H_
