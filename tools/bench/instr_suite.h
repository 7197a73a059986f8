#ifndef TOOLS_BENCH_INSTR_SUITE_H_
#define TOOLS_BENCH_INSTR_SUITE_H_

#include "absl/status/status.h"
#include "tools/bench/race.h"
#include "tools/bench/workload.h"

namespace afdo::bench {

// The merge of LLVM instrumentation profiles against llvm-profdata: of 2, 100
// and all of them, and if they are raw, then of up to 100 as indexed files.
absl::Status RaceInstrMerge(const Settings& settings, const Workload& workload);

}  // namespace afdo::bench

#endif  // TOOLS_BENCH_INSTR_SUITE_H_
