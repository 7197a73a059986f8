#ifndef AFDO_ANALYSIS_OVERLAP_H_
#define AFDO_ANALYSIS_OVERLAP_H_

#include <cstdint>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "gcov_model/profile.h"

namespace afdo {

// The sum of the smaller share: 1 if identical, and 0 if nothing is shared.
struct Overlap {
  double by_function = 0;
  double by_position = 0;
};

// Adds up the smaller shares of pairs of counts. The sums are integers, so the
// result does not depend on the order.
class SmallerShares {
 public:
  SmallerShares(WideCount total_a, WideCount total_b)
      : total_a_(total_a),
        total_b_(total_b),
        scale_a_(static_cast<double>(total_b)),
        scale_b_(static_cast<double>(total_a)) {}

  template <typename Integer>
  void Add(Integer a, Integer b) {
    if (static_cast<double>(a) * scale_a_ <=
        static_cast<double>(b) * scale_b_) {
      from_a_ += a;
    } else {
      from_b_ += b;
    }
  }
  void Join(const SmallerShares& other) {
    from_a_ += other.from_a_;
    from_b_ += other.from_b_;
  }
  double Sum() const;

 private:
  WideCount total_a_, total_b_;
  double scale_a_, scale_b_;
  WideCount from_a_ = 0;
  WideCount from_b_ = 0;
};

// Finds the records of one function in another copy of it, with the same
// symbol table. Records with no count at or below them are left out.
class RecordIndex {
 public:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  RecordIndex() = default;
  explicit RecordIndex(const Function& function);

  // For each record of `other`, the index of the same one here. The time
  // depends on the size of `other` alone.
  std::vector<uint32_t> Match(const Function& other) const;

 private:
  // By location, and by parent and label.
  absl::flat_hash_map<std::pair<Location, uint64_t>, uint32_t> indices_;
};

// For each symbol, its top-level function's index, or RecordIndex::kAbsent.
std::vector<uint32_t> FunctionsBySymbol(const Profile& profile);

}  // namespace afdo

#endif  // AFDO_ANALYSIS_OVERLAP_H_
