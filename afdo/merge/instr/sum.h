#ifndef AFDO_MERGE_INSTR_SUM_H_
#define AFDO_MERGE_INSTR_SUM_H_

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "afdo/formats/instr/reader.h"
#include "gcov_model/instr/profile.h"
#include "gcov_model/weight.h"

namespace afdo::instr {

// What a sum could not keep.
struct Losses {
  bool saturated = false;
  bool traces = false;
  size_t cut_sites = 0;  // Those with more than kMaxValuesAtSite.
};

// Adds up records, from any number of threads. The result does not depend on
// their order: counts add and saturate, bitmaps are joined, the hotter mark
// wins, and a site keeps all its values until the end.
class Sum {
 public:
  // `inputs` are their names, for messages.
  Sum(Profile& profile, std::vector<std::string> inputs)
      : profile_(profile), inputs_(std::move(inputs)) {}

  // As for a Target. A record may lack a part that its twin has, as in a build
  // without MC/DC, but they must not differ otherwise.
  absl::Status Place(size_t input, absl::Span<Record> records);
  // `fades` is as for AddFading().
  void Add(absl::Span<const Cell> cells, Weight weight, bool fades);
  absl::Status AddFacts(size_t input, const FileFacts& facts);

  // Fails if records differ under a name that `is_wanted`.
  absl::StatusOr<Losses> Finish(
      absl::FunctionRef<bool(absl::string_view)> is_wanted) &&;

 private:
  struct Weighted {
    Count sum = 0;
    uint64_t remainder = 0;
  };
  // A record of the profile, and the input that it came from.
  struct Entry {
    Record* record = nullptr;
    size_t input = 0;
  };
  // Another input's record that differs from it.
  struct Conflict {
    Entry known;
    size_t input;
    Record record;
  };

  Entry& Find(const Record& record);
  void Allocate(Part part, Extent& extent);
  std::string Describe(const Conflict& conflict) const;
  void FinishCounters(Losses& losses);
  void FinishValues(Losses& losses);

  Profile& profile_;
  const std::vector<std::string> inputs_;
  std::mutex mutex_;

  // Most names have one record, which is found without a search.
  std::vector<Entry> first_records_;
  absl::flat_hash_map<std::pair<uint32_t, uint64_t>, Entry> later_records_;
  // For the parts that came from another input than their record.
  absl::flat_hash_map<std::pair<const Record*, Part>, size_t> part_inputs_;
  absl::flat_hash_map<const Record*, Conflict> conflicts_;

  uint64_t counters_ = 0;
  uint64_t bitmap_bytes_ = 0;
  uint64_t sites_ = 0;
  std::vector<uint64_t> remainders_;  // Of counters, once there is a fraction.
  absl::flat_hash_map<std::pair<uint32_t, uint64_t>, Weighted> values_;

  // The first input that came with records, and the first with bitmaps.
  std::vector<std::pair<size_t, Term>> examples_;
};

}  // namespace afdo::instr

#endif  // AFDO_MERGE_INSTR_SUM_H_
