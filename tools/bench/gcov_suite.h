#ifndef TOOLS_BENCH_GCOV_SUITE_H_
#define TOOLS_BENCH_GCOV_SUITE_H_

#include "absl/status/status.h"
#include "tools/bench/race.h"
#include "tools/bench/workload.h"

namespace afdo::bench {

// The plain merge of GCC profiles, against profile_merger and `cat`.
absl::Status RaceGcovMerge(const Settings& settings, const Workload& workload);

// What each option costs over the plain merge.
absl::Status RaceOptions(const Settings& settings, const Workload& workload);

}  // namespace afdo::bench

#endif  // TOOLS_BENCH_GCOV_SUITE_H_
