#ifndef AFDO_FORMATS_PERF_ADDRESS_SPACE_H_
#define AFDO_FORMATS_PERF_ADDRESS_SPACE_H_

#include <cstdint>
#include <memory>

#include "absl/container/btree_map.h"

namespace afdo::perf {

struct Mapping {
  uint64_t start = 0;
  uint64_t end = 0;
  uint64_t bias = 0;  // An address less this is a place in the binary.
  uint32_t binary = 0;
  bool has_file = false;  // Else it is code that was made at run time.
};

// What a process has mapped. A copy is cheap until one of the two changes.
class AddressSpace {
 public:
  bool empty() const { return by_end_ == nullptr; }

  // It replaces the parts of others that it overlaps.
  void Map(const Mapping& mapping);

  // Valid until the next call.
  const Mapping* Find(uint64_t address) {
    if (address - last_.start < last_.end - last_.start) return &last_;
    return Search(address);
  }

 private:
  using Mappings = absl::btree_map<uint64_t, Mapping>;

  const Mapping* Search(uint64_t address);

  std::shared_ptr<Mappings> by_end_;
  Mapping last_;
};

}  // namespace afdo::perf

#endif  // AFDO_FORMATS_PERF_ADDRESS_SPACE_H_
