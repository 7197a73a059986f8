#ifndef TOOLS_BENCH_GCDA_SUITE_H_
#define TOOLS_BENCH_GCDA_SUITE_H_

#include "absl/status/status.h"
#include "tools/bench/race.h"
#include "tools/bench/workload.h"

namespace afdo::bench {

// The merge of .gcda trees, against a chain of gcov-tool merges and `cat`.
absl::Status RaceGcdaMerge(const Settings& settings, const Workload& workload);

}  // namespace afdo::bench

#endif  // TOOLS_BENCH_GCDA_SUITE_H_
