#ifndef AFDO_FORMATS_PERF_TALLY_H_
#define AFDO_FORMATS_PERF_TALLY_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "gcov_model/recording.h"

namespace afdo::perf {

// One thread's counts by place. Adding only takes a note, since threads take
// turns at that, and CountNotes() does the work.
class alignas(64) Tally {
 public:
  using Owner = std::pair<uint32_t, uint16_t>;  // A binary and an event.

  // At kElsewhere, it counts only for the binary as a whole.
  void AddSample(Owner owner, uint64_t place, Count period, uint64_t time) {
    if (samples_.size() == kMostNotes) CountNotes();
    samples_.emplace_back() = {owner, place, period, time};
  }
  // Code ran on from its target to `last`, unless that is kElsewhere.
  void AddBranch(Owner owner, uint64_t source, uint64_t target, uint64_t last) {
    if (branches_.size() == kMostNotes) CountNotes();
    branches_.emplace_back() = {owner, source, target, last};
  }

  void CountNotes();

  // Adds what the events that are `chosen` hit.
  void AddTo(std::vector<RecordedBinary>& binaries,
             const std::vector<bool>& chosen) &&;

 private:
  struct SampleNote {
    Owner owner;
    uint64_t place;
    Count period;
    uint64_t time;
  };
  struct BranchNote {
    Owner owner;
    uint64_t source;
    uint64_t target;
    uint64_t last;
  };
  struct Counts {
    Count samples = 0;
    Hits hits;
  };
  static constexpr size_t kMostNotes = 1 << 19;

  Counts& CountsOf(Owner owner);

  std::vector<SampleNote> samples_;
  std::vector<BranchNote> branches_;
  absl::node_hash_map<Owner, Counts> counts_;
  std::pair<Owner, Counts*> last_counts_;
};

}  // namespace afdo::perf

#endif  // AFDO_FORMATS_PERF_TALLY_H_
