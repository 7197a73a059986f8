#ifndef AFDO_FORMATS_PERF_TALLY_H_
#define AFDO_FORMATS_PERF_TALLY_H_

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "absl/types/span.h"
#include "afdo/formats/perf/address_space.h"
#include "gcov_model/recording.h"

namespace afdo::perf {

// Where the processor was.
enum class Mode : uint8_t { kOther, kKernel, kUser };

struct Sample {
  uint64_t time = 0;
  uint64_t address = 0;
  Count period = 0;
  uint32_t process = 0;
  uint16_t event = 0;
  Mode mode = Mode::kOther;
};

// A change to what the addresses of a process or the kernel mean.
struct Change {
  enum Sort : uint8_t { kMap, kFork, kExec };

  uint64_t time = 0;
  Sort sort = kMap;
  Mode mode = Mode::kOther;
  uint32_t process = 0;
  uint32_t parent = 0;
  Mapping mapping;
};

// Follows the processes of a recording, and counts each sample for the binary
// that was at its address. It must be told of all in the order of time.
class Tally {
 public:
  // The number of a mapped file. Its build ID and inode may be unknown.
  uint32_t BinaryOf(Mode mode, absl::string_view path,
                    absl::string_view build_id, uint64_t inode);
  // From the table that perf writes at the end.
  void AddBuildId(Mode mode, absl::string_view path,
                  absl::string_view build_id);

  void Apply(const Change& change);
  // `branches` are sources and targets, the newest first.
  void Add(const Sample& sample, absl::Span<const AddressPair> branches);

  // What the events that are `chosen` hit.
  std::vector<RecordedBinary> Finish(const std::vector<bool>& chosen) &&;

 private:
  struct Place {
    uint32_t binary;
    uint64_t offset;
  };
  struct Counts {
    Count samples = 0;
    Hits hits;
  };
  static constexpr uint32_t kNoBinary = UINT32_MAX;

  static Place Locate(AddressSpace& space, uint64_t address);
  AddressSpace& SpaceOf(uint32_t process);
  Counts& CountsOf(uint32_t binary, uint16_t event);
  void AddBranches(const Sample& sample,
                   absl::Span<const AddressPair> branches);
  void AssignBuildIds();

  std::map<std::tuple<std::string, std::string, uint64_t>, uint32_t> numbers_;
  std::vector<RecordedBinary> binaries_;
  std::vector<bool> has_file_;
  std::multimap<std::string, std::string> build_ids_;

  AddressSpace kernel_;
  absl::node_hash_map<uint32_t, AddressSpace> processes_;
  std::pair<uint32_t, AddressSpace*> last_process_;
  // By binary and event.
  absl::node_hash_map<std::pair<uint32_t, uint16_t>, Counts> counts_;
  std::pair<std::pair<uint32_t, uint16_t>, Counts*> last_counts_;
};

// The kernel's mapping is named so, followed by the symbol that it starts at.
inline constexpr absl::string_view kKernelName = "[kernel.kallsyms]";

}  // namespace afdo::perf

#endif  // AFDO_FORMATS_PERF_TALLY_H_
