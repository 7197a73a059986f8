#ifndef TOOLS_BENCH_WORKLOAD_H_
#define TOOLS_BENCH_WORKLOAD_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afdo/formats/format.h"

namespace afdo::bench {

// A directory of inputs to one merge.
struct Workload {
  std::string directory;  // Absolute.
  std::string title;
  // Its entries: profiles, or directories that are .gcda trees.
  std::vector<std::string> inputs;
  std::optional<Format> format;  // Of the first profile. Empty for trees.
};

absl::StatusOr<Workload> DescribeWorkload(const std::string& directory);

}  // namespace afdo::bench

#endif  // TOOLS_BENCH_WORKLOAD_H_
