#include "afdo/merge/function_sum.h"

#include <algorithm>
#include <bit>

#include "absl/base/optimization.h"
#include "absl/strings/str_cat.h"

namespace afdo {
namespace {

// Where the search for a record starts, in an index of `slots`.
size_t FirstSlot(uint32_t parent, const Record& record, size_t slots) {
  const uint64_t key = record.location * 0xff51afd7ed558ccd +
                       (uint64_t{record.label} << 32 | parent);
  return WideCount{key * 0x9e3779b97f4a7c15} * slots >> 64;
}

}  // namespace

absl::Status FunctionSum::Add(const Function& function, Weight weight,
                              Scratch& scratch) {
  if (sum_.records.empty()) {
    Reserve(function.records.size());
    sum_.records.push_back(Record::Body(0, 0, function.symbol()));
  }
  AddWeighted(function.head_count, weight, sum_.head_count, head_remainder_);
  sum_.timestamp = SmallestNonZero(sum_.timestamp, function.timestamp);

  // Where each of the function's records is in the sum.
  scratch.resize(function.records.size());
  uint32_t* const places = scratch.data();
  AddRecords(function, weight, places);
  if (weight.fraction != 0) AddFractions(function, weight, places);
  return function.extras.empty() ? absl::OkStatus()
                                 : AddExtras(function, weight, places);
}

void FunctionSum::AddRecords(const Function& function, Weight weight,
                             uint32_t* places) {
  const Record* const from = function.records.data();
  const size_t size = function.records.size();
  places[0] = 0;
  AddWholePart(from[0].count, weight, sum_.records[0].count);

  Record* records = sum_.records.data();
  uint32_t* index = index_.data();
  size_t slots = index_.size();
  for (size_t i = 1; i < size;) {
    const Record& record = from[i];
    const uint32_t parent = places[record.parent];
    size_t slot = FirstSlot(parent, record, slots);
    uint32_t place;
    while ((place = index[slot]) != 0) {
      const Record& other = records[place];
      if (ABSL_PREDICT_TRUE(((other.location ^ record.location) |
                             (other.parent ^ parent) |
                             (other.label ^ record.label)) == 0)) {
        break;
      }
      if (++slot == slots) slot = 0;
    }
    if (place == 0) {
      place = sum_.records.size();
      if (ABSL_PREDICT_FALSE(place == sum_.records.capacity())) {
        Reserve(place + place / 4 + 2);
        records = sum_.records.data();
        index = index_.data();
        slots = index_.size();
        continue;
      }
      index[slot] = place;
      sum_.records.push_back({record.location, 0, parent, record.label});
    }
    AddWholePart(record.count, weight, records[place].count);
    places[i++] = place;
  }
}

void FunctionSum::Reserve(size_t records) {
  sum_.records.reserve(records);
  const size_t slots = 2 * records;
  index_ = RawVector<uint32_t>(slots, 0);
  for (uint32_t place = 1; place < sum_.records.size(); ++place) {
    const Record& record = sum_.records[place];
    size_t slot = FirstSlot(record.parent, record, slots);
    while (index_[slot] != 0) {
      if (++slot == slots) slot = 0;
    }
    index_[slot] = place;
  }
}

void FunctionSum::AddFractions(const Function& function, Weight weight,
                               const uint32_t* places) {
  remainders_.resize(sum_.records.size());
  for (const Record& record : function.records) {
    const uint32_t place = *places++;
    AddFractionalPart(record.count, weight, sum_.records[place].count,
                      remainders_[place]);
  }
}

absl::Status FunctionSum::AddExtras(const Function& function, Weight weight,
                                    const uint32_t* places) {
  sum_.extras.resize(sum_.records.size());
  for (const BodyExtras& from : function.extras) {
    BodyExtras& to = sum_.extras[*places++];
    if (to.checksum != 0 && from.checksum != 0 &&
        to.checksum != from.checksum) {
      const auto [low, high] = std::minmax(to.checksum, from.checksum);
      return absl::FailedPreconditionError(
          absl::StrCat("pseudo-probe checksums ", low, " and ", high,
                       " differ, so the profiles are of different code"));
    }
    to.checksum |= from.checksum;
    to.attributes |= from.attributes;
    to.head_count =
        SaturatingAdd(to.head_count, Scale(from.head_count, weight));
  }
  return absl::OkStatus();
}

Function FunctionSum::Finish() && {
  sum_.head_count = RoundWeighted(sum_.head_count, head_remainder_);
  for (size_t i = 0; i < remainders_.size(); ++i) {
    sum_.records[i].count =
        RoundWeighted(sum_.records[i].count, remainders_[i]);
  }
  if (!sum_.extras.empty()) sum_.extras.resize(sum_.records.size());
  return std::move(sum_);
}

}  // namespace afdo
