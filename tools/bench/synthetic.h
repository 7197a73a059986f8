#ifndef TOOLS_BENCH_SYNTHETIC_H_
#define TOOLS_BENCH_SYNTHETIC_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace afdo::bench {

// Writes workloads of made-up GCC profiles under `directory`, the same on
// every run, and returns their directories.
absl::StatusOr<std::vector<std::string>> WriteSyntheticWorkloads(
    const std::string& directory);

}  // namespace afdo::bench

#endif  // TOOLS_BENCH_SYNTHETIC_H_
