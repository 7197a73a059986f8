#ifndef AFDO_FORMATS_PERF_TIMELINE_H_
#define AFDO_FORMATS_PERF_TIMELINE_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "afdo/formats/perf/tally.h"

namespace afdo::perf {

// perf empties one processor's buffer after another, so a sample may come
// before the mapping that explains it. This holds records back until nothing
// earlier can follow, and gives them to the tally in order.
class Timeline {
 public:
  explicit Timeline(Tally& tally) : tally_(tally) {}

  void Add(const Sample& sample, absl::Span<const AddressPair> branches);
  void Add(const Change& change);

  // perf has been to every buffer once more.
  void EndRound();
  void Flush() { ReleaseUpTo(UINT64_MAX); }

 private:
  struct Waiting : Sample {
    uint32_t first_branch;
    uint32_t branch_count;
  };

  void Note(uint64_t time, size_t bytes);
  void ReleaseUpTo(uint64_t time);

  Tally& tally_;
  std::vector<Waiting> samples_;
  std::vector<AddressPair> branches_;
  std::vector<AddressPair> kept_branches_;
  std::vector<Change> changes_;
  uint64_t latest_ = 0;
  uint64_t latest_of_last_round_ = 0;
  size_t bytes_in_round_ = 0;
};

}  // namespace afdo::perf

#endif  // AFDO_FORMATS_PERF_TIMELINE_H_
