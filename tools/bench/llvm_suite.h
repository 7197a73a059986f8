#ifndef TOOLS_BENCH_LLVM_SUITE_H_
#define TOOLS_BENCH_LLVM_SUITE_H_

#include "absl/status/status.h"
#include "tools/bench/race.h"
#include "tools/bench/workload.h"

namespace afdo::bench {

// Against llvm-profdata, with extbinary in and out, and then with text. Inputs
// in any other format are converted first.
absl::Status RaceLlvmMerge(const Settings& settings, const Workload& workload);

}  // namespace afdo::bench

#endif  // TOOLS_BENCH_LLVM_SUITE_H_
