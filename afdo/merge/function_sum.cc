#include "afdo/merge/function_sum.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace afdo {

absl::Status FunctionSum::Add(const Function& function, Weight weight,
                              Scratch& scratch) {
  AddWeighted(function.head_count, weight, head_count_, head_remainder_);
  timestamp_ = SmallestNonZero(timestamp_, function.timestamp);
  records_.Add(
      function.records,
      [weight](Count count, Count& sum) { AddWholePart(count, weight, sum); },
      scratch);
  if (weight.fraction != 0) AddFractions(function, weight, scratch.data());
  return function.extras.empty() ? absl::OkStatus()
                                 : AddExtras(function, scratch.data());
}

void FunctionSum::AddFractions(const Function& function, Weight weight,
                               const uint32_t* places) {
  remainders_.resize(records_.size());
  for (const Record& record : function.records) {
    const uint32_t place = *places++;
    AddFractionalPart(record.count, weight, records_.count(place),
                      remainders_[place]);
  }
}

absl::Status FunctionSum::AddExtras(const Function& function,
                                    const uint32_t* places) {
  extras_.resize(records_.size());
  for (const BodyExtras& from : function.extras) {
    BodyExtras& to = extras_[*places++];
    if (to.checksum != 0 && from.checksum != 0 &&
        to.checksum != from.checksum) {
      const auto [low, high] = std::minmax(to.checksum, from.checksum);
      return absl::FailedPreconditionError(
          absl::StrCat("pseudo-probe checksums ", low, " and ", high,
                       " differ, so the profiles are of different code"));
    }
    to.checksum |= from.checksum;
    to.attributes |= from.attributes;
  }
  return absl::OkStatus();
}

Function FunctionSum::Finish() && {
  for (size_t i = 0; i < remainders_.size(); ++i)
    records_.count(i) = RoundWeighted(records_.count(i), remainders_[i]);
  if (!extras_.empty()) extras_.resize(records_.size());
  return {RoundWeighted(head_count_, head_remainder_), timestamp_,
          std::move(records_).Finish(), std::move(extras_)};
}

}  // namespace afdo
