#ifndef AFDO_MERGE_GCDA_FILE_SUM_H_
#define AFDO_MERGE_GCDA_FILE_SUM_H_

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "afdo/merge/gcda/file_outline.h"
#include "afdo/merge/gcda/summary_sum.h"
#include "gcov_model/gcda/gcda_file.h"
#include "gcov_model/weight.h"

namespace afdo {

// Where a sum is not exact.
struct Inexactness {
  bool saturated = false;
  // Weights left fractions. Rounded counts may no longer balance at a block.
  bool rounded = false;
  // GCC takes its threshold for hot code from sum_max.
  bool sum_max_saturated = false;
};

// The weighted sum of one object's .gcda files. Nothing is rounded or cut
// before Finish(), so the order of the files does not matter.
class FileSum {
 public:
  // Forgets all but its memory. A `running_total` will be added to again.
  void Start(bool running_total);

  // Fails, and adds nothing, if `file` is from another build.
  // See AddFading() for `fades`.
  absl::Status Add(const GcdaFile& file, const std::string& name, Weight weight,
                   bool fades = false);

  // The largest arc counter, before rounding.
  double HottestArc() const;

  // After at least one Add().
  Inexactness Finish(GcdaFile& file);

 private:
  struct Site {
    WeightedCount total;
    bool lost = false;
    bool accumulates = false;  // It was cut in an earlier round.
  };
  using SiteValue = std::pair<uint32_t, int64_t>;

  void AddCounters(CounterRule rule, absl::Span<const Count> counters,
                   Weight weight, uint32_t begin);
  void AddSites(CounterRule rule, absl::Span<const Count> counters,
                Weight weight, bool of_many_runs, uint32_t site);
  Count Round(const WeightedCount& count);
  void FinishRecord(uint32_t record, GcdaFile& file);

  FileOutline outline_;
  bool running_total_ = false;
  bool fades_ = false;  // Of the file being added.
  SummarySum summaries_;
  // For each of the outline's records, where it starts in counters_ or sites_.
  std::vector<uint32_t> begins_;
  std::vector<WeightedCount> counters_;
  std::vector<Site> sites_;
  absl::flat_hash_map<SiteValue, WeightedCount> values_;

  ValueSite scratch_;
  std::vector<std::pair<SiteValue, Count>> sorted_values_;
  Inexactness inexactness_;
};

}  // namespace afdo

#endif  // AFDO_MERGE_GCDA_FILE_SUM_H_
