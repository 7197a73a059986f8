#ifndef AFDO_FORMATS_PERF_PROCESSES_H_
#define AFDO_FORMATS_PERF_PROCESSES_H_

#include <cstdint>
#include <set>
#include <utility>

#include "absl/container/node_hash_map.h"
#include "absl/types/span.h"
#include "afdo/formats/perf/address_space.h"
#include "afdo/formats/perf/batch.h"
#include "afdo/formats/perf/tally.h"

namespace afdo::perf {

// Follows the processes of a recording, and finds for each sample the binary
// that was at its address. It must be told of all in the order of time.
class Processes {
 public:
  void Apply(const Change& change);
  void Add(const Sample& sample, absl::Span<const AddressPair> branches,
           Tally& tally);

  // The binaries that processes started with.
  const std::set<uint32_t>& commands() const { return commands_; }

 private:
  AddressSpace& SpaceOf(uint32_t process);
  void AddBranches(const Sample& sample, absl::Span<const AddressPair> branches,
                   Tally& tally);

  AddressSpace kernel_;
  absl::node_hash_map<uint32_t, AddressSpace> spaces_;
  std::pair<uint32_t, AddressSpace*> last_process_;
  std::set<uint32_t> commands_;
};

}  // namespace afdo::perf

#endif  // AFDO_FORMATS_PERF_PROCESSES_H_
