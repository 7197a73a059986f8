#ifndef AFDO_MERGE_GCDA_SUMMARY_SUM_H_
#define AFDO_MERGE_GCDA_SUMMARY_SUM_H_

#include <map>
#include <utility>
#include <vector>

#include "gcov_model/gcda/gcda_file.h"
#include "gcov_model/weight.h"

namespace afdo {

// An exact weighted sum, which is rounded once.
struct WeightedCount {
  void Add(Count count, Weight weight, bool fades = false) {
    if (fades) {
      AddFading(count, weight, sum, remainder);
    } else {
      AddWeighted(count, weight, sum, remainder);
    }
  }
  Count Rounded() const {
    return std::min(RoundWeighted(sum, remainder), kMaxGccCount);
  }

  Count sum = 0;
  uint64_t remainder = 0;
};

// The sum of one file's summaries, program by program.
class SummarySum {
 public:
  void Add(const GcdaSummary& summary, Weight weight);
  std::vector<GcdaSummary> Finish();

 private:
  struct Program {
    WeightedCount runs;
    WeightedCount sum_max;
    WeightedCount sum_all;
    Count run_max = 0;
    // Their merge depends on order, so they wait to be put in a fixed one.
    std::vector<std::vector<HistogramBucket>> histograms;
  };

  // By checksum and number of arcs, which are 0 from GCC 9 on.
  std::map<std::pair<uint32_t, uint32_t>, Program> programs_;
};

}  // namespace afdo

#endif  // AFDO_MERGE_GCDA_SUMMARY_SUM_H_
