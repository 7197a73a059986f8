#ifndef AFDO_FORMATS_PERF_TIMELINE_H_
#define AFDO_FORMATS_PERF_TIMELINE_H_

#include <cstdint>
#include <vector>

#include "afdo/formats/perf/batch.h"
#include "afdo/formats/perf/processes.h"
#include "afdo/formats/perf/tally.h"

namespace afdo::perf {

// perf empties one processor's buffer after another, so a sample may come
// before the mapping that explains it. This holds records back until nothing
// earlier can follow, and gives them to the processes in order.
class Timeline {
 public:
  // Batches must come in the file's order. Any tally will do for each.
  void Add(const Batch& batch, Tally& tally);
  void Flush(Tally& tally) { ReleaseUpTo(UINT64_MAX, tally); }

  const Processes& processes() const { return processes_; }

 private:
  void AddSamples(const Batch& batch, size_t begin, size_t end);
  // perf has been to every buffer once more.
  void EndRound(Tally& tally);
  void ReleaseUpTo(uint64_t time, Tally& tally);

  Processes processes_;
  std::vector<Sample> samples_;
  std::vector<AddressPair> branches_;
  std::vector<AddressPair> kept_branches_;
  std::vector<Change> changes_;
  uint64_t latest_ = 0;
  uint64_t latest_of_last_round_ = 0;
  size_t bytes_in_round_ = 0;
};

}  // namespace afdo::perf

#endif  // AFDO_FORMATS_PERF_TIMELINE_H_
