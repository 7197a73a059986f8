#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/transform/prune.h"

namespace afdo {
namespace {

// Roughly the bytes that the first 0, 1, 2... functions take.
std::vector<double> EstimateSizes(const Profile& profile) {
  constexpr double kRecordSize = 16;
  std::vector<bool> named(profile.symbols.size());
  std::vector<double> sizes = {0};
  for (const Function& function : profile.functions) {
    double size = sizes.back() + kRecordSize * function.records.size();
    for (const Record& record : function.records) {
      if (named[record.symbol()]) continue;
      named[record.symbol()] = true;
      size += profile.symbols.name(record.symbol()).size();
    }
    sizes.push_back(size);
  }
  return sizes;
}

absl::StatusOr<uint64_t> MeasureFirst(const Profile& profile, size_t count,
                                      MeasureSize measure) {
  Profile part = {.functions = {profile.functions.begin(),
                                profile.functions.begin() + count},
                  .llvm = profile.llvm,
                  .lists_shared_names_without_file =
                      profile.lists_shared_names_without_file};
  part.symbols.Import(profile.symbols);  // An empty table gives the same ids.
  return measure(part);
}

}  // namespace

// A size is only known by writing, above all with compression. Interpolating
// along the estimates finds the boundary in a few writes; halving bounds them.
absl::StatusOr<size_t> CountThatFit(const Profile& profile, uint64_t limit,
                                    uint64_t slack, MeasureSize measure) {
  constexpr int kMostInterpolations = 8;
  if (profile.functions.empty()) return 0;
  const std::vector<double> estimates = EstimateSizes(profile);
  const double target =
      static_cast<double>(limit) - static_cast<double>(slack) / 2;
  size_t fits = 0;
  size_t too_many = estimates.size();
  double fitting_size = 0;
  double slope = 1;
  uint64_t excessive_size = 0;
  for (int trial = 0; too_many - fits > 1; ++trial) {
    const double goal = estimates[fits] + (target - fitting_size) / slope;
    const size_t guess =
        trial < kMostInterpolations
            ? std::ranges::upper_bound(estimates, goal) - estimates.begin() - 1
            : (fits + too_many) / 2;
    const size_t count = std::clamp(guess, fits + 1, too_many - 1);
    AFDO_ASSIGN_OR_RETURN(const uint64_t size,
                          MeasureFirst(profile, count, measure));
    slope = std::max(1e-6, (static_cast<double>(size) - fitting_size) /
                               (estimates[count] - estimates[fits]));
    if (size <= limit && limit - size < slack) return count;
    if (size <= limit) {
      fits = count;
      fitting_size = static_cast<double>(size);
    } else {
      too_many = count;
      excessive_size = size;
    }
  }
  if (fits == 0) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the size limit is ", limit,
        " bytes, but the hottest function alone takes ", excessive_size));
  }
  return fits;
}

}  // namespace afdo
