#include <algorithm>

#include "absl/strings/str_cat.h"
#include "afdo/merge/profile_sum.h"

namespace afdo {

absl::Status FunctionSum::Add(const Function& function, Weight weight,
                              bool fades) {
  thread_local RawVector<uint32_t> places;  // Saves allocations.
  if (fades) {
    AddFading(function.head_count, weight, head_count_, head_remainder_);
  } else {
    AddWeighted(function.head_count, weight, head_count_, head_remainder_);
  }
  timestamp_ = SmallestNonZero(timestamp_, function.timestamp);
  if (weight.whole == 1) {  // Multiplying would cost the loop its registers.
    records_.Add(
        function.records,
        [](Count count, Count& sum) { sum = SaturatingAdd(sum, count); },
        places);
  } else {
    records_.Add(
        function.records,
        [weight](Count count, Count& sum) { AddWholePart(count, weight, sum); },
        places);
  }
  if (weight.fraction != 0)
    AddFractions(function, weight, fades, places.data());
  if (function.roundings.size() == places.size() + 1 && weight == Weight())
    UndoRoundings(function, places.data());
  return function.extras.empty() ? absl::OkStatus()
                                 : AddExtras(function, places.data());
}

void FunctionSum::AddFractions(const Function& function, Weight weight,
                               bool fades, const uint32_t* places) {
  remainders_.resize(records_.size());
  for (const Record& record : function.records) {
    const uint32_t place = *places++;
    if (fades) {
      AddFading(record.count, weight, records_.count(place),
                remainders_[place]);
    } else {
      AddFractionalPart(record.count, weight, records_.count(place),
                        remainders_[place]);
    }
  }
}

void FunctionSum::UndoRoundings(const Function& function,
                                const uint32_t* places) {
  const auto undo = [](Rounding rounding, Count& sum, uint64_t& remainder) {
    sum -= rounding.went_up && sum != 0;
    AddFractionalPart(1, {0, rounding.remainder}, sum, remainder);
  };
  remainders_.resize(records_.size());
  for (size_t i = 0; i < function.records.size(); ++i)
    undo(function.roundings[i], records_.count(places[i]),
         remainders_[places[i]]);
  undo(function.roundings.back(), head_count_, head_remainder_);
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

Function FunctionSum::Finish(bool keep_roundings) && {
  keep_roundings &= !remainders_.empty();
  if (keep_roundings) remainders_.resize(records_.size());
  std::vector<Rounding> roundings;
  const auto round = [&](Count& sum, uint64_t remainder) {
    const Count whole = std::exchange(sum, RoundWeighted(sum, remainder));
    if (keep_roundings) roundings.push_back({remainder, sum != whole});
  };
  for (size_t i = 0; i < remainders_.size(); ++i)
    round(records_.count(i), remainders_[i]);
  round(head_count_, head_remainder_);
  if (!extras_.empty()) extras_.resize(records_.size());
  return {head_count_, timestamp_, std::move(records_).Finish(),
          std::move(extras_), std::move(roundings)};
}

}  // namespace afdo
