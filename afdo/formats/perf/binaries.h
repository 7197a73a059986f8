#ifndef AFDO_FORMATS_PERF_BINARIES_H_
#define AFDO_FORMATS_PERF_BINARIES_H_

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "absl/strings/string_view.h"
#include "afdo/formats/perf/batch.h"
#include "gcov_model/recording.h"

namespace afdo::perf {

// The kernel's mapping is named so, followed by the symbol that it starts at.
inline constexpr absl::string_view kKernelName = "[kernel.kallsyms]";

// Numbers the files that a recording's processes map.
class Binaries {
 public:
  // Tells `mapping` its binary. The build ID and the inode may be unknown.
  void Identify(Mode mode, absl::string_view path, absl::string_view build_id,
                uint64_t inode, Mapping& mapping);
  // From the table that perf writes at the end.
  void AddBuildId(Mode mode, absl::string_view path,
                  absl::string_view build_id);

  // By number, and without hits.
  std::vector<RecordedBinary> Finish() &&;

 private:
  std::map<std::tuple<std::string, std::string, uint64_t>, uint32_t> numbers_;
  std::vector<RecordedBinary> binaries_;
  std::multimap<std::string, std::string> build_ids_;
};

}  // namespace afdo::perf

#endif  // AFDO_FORMATS_PERF_BINARIES_H_
