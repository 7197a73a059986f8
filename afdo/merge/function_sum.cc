#include "afdo/merge/function_sum.h"

#include <algorithm>
#include <stdexcept>

#include "absl/base/optimization.h"
#include "absl/strings/str_cat.h"

namespace afdo {
namespace {

// Enough that a search seldom meets another record, and mispredicts.
constexpr size_t kSlotsPerRecord = 4;

constexpr size_t kMaxNarrowRecords = 1 << 16;
constexpr size_t kMaxRecords = 1 << 30;

size_t FirstSlot(uint32_t parent, const Record& record, size_t slots) {
  return WideCount{HashOfRecord(parent, record)} * slots >> 64;
}

// The searches would miss the cache one by one.
template <typename T>
void Prefetch(const RawVector<T>& items) {
  constexpr size_t kCacheLine = 64;
  const char* const bytes = reinterpret_cast<const char*>(items.data());
  for (size_t at = 0; at < items.size() * sizeof(T); at += kCacheLine) {
    __builtin_prefetch(bytes + at, /*rw=*/1);
    asm volatile("");  // GCC would remove a loop that only prefetches.
  }
}

}  // namespace

absl::Status FunctionSum::Add(const Function& function, Weight weight,
                              Scratch& scratch) {
  if (sum_.records.empty()) {
    sum_.records.reserve(function.records.size());
    sum_.records.push_back(Record::Body(0, 0, function.symbol()));
    RebuildIndex();
  } else if (sum_.records.size() < 4 * function.records.size()) {
    Prefetch(narrow_index_);
    Prefetch(sum_.records);
  }
  AddWeighted(function.head_count, weight, sum_.head_count, head_remainder_);
  sum_.timestamp = SmallestNonZero(sum_.timestamp, function.timestamp);

  // Where each of the function's records is in the sum.
  scratch.resize(function.records.size());
  uint32_t* const places = scratch.data();
  places[0] = 0;
  AddWholePart(function.records[0].count, weight, sum_.records[0].count);
  const size_t old_size = sum_.records.size();
  for (size_t done = 1;;) {
    done = wide_index_.empty()
               ? AddRecords(function, done, weight, narrow_index_, places)
               : AddRecords(function, done, weight, wide_index_, places);
    if (done == function.records.size()) break;
    // The rest probably holds new records at the rate so far.
    Grow((sum_.records.size() - old_size) * (function.records.size() - done) /
         done);
  }
  if (weight.fraction != 0) AddFractions(function, weight, places);
  return function.extras.empty() ? absl::OkStatus()
                                 : AddExtras(function, places);
}

template <typename Slot>
size_t FunctionSum::AddRecords(const Function& function, size_t first,
                               Weight weight, RawVector<Slot>& index,
                               uint32_t* places) {
  uint32_t size = sum_.records.size();
  const uint32_t capacity = sum_.records.capacity();
  sum_.records.resize(capacity);
  Record* const records = sum_.records.data();
  Slot* const slots = index.data();
  const size_t slot_count = index.size();

  const Record* const end = function.records.data() + function.records.size();
  uint32_t* next_place = places + first;
  uint32_t place = next_place[-1];
  for (const Record* record = function.records.data() + first; record != end;
       ++record) {
    const uint32_t parent = places[record->parent];
    const auto differs = [&](const Record& other) {
      return ((other.location ^ record->location) | (other.parent ^ parent) |
              (other.label ^ record->label)) != 0;
    };
    // Four records in five follow the same one as when they were first added.
    if (++place == size || differs(records[place])) {
      size_t slot = FirstSlot(parent, *record, slot_count);
      place = slots[slot];
      while (place != 0 && ABSL_PREDICT_FALSE(differs(records[place]))) {
        if (++slot == slot_count) slot = 0;
        place = slots[slot];
      }
      if (place == 0) {
        if (size == capacity) break;
        slots[slot] = place = size++;
        records[place] = {record->location, 0, parent, record->label};
      }
    }
    AddWholePart(record->count, weight, records[place].count);
    *next_place++ = place;
  }
  sum_.records.resize(size);
  return next_place - places;
}

// Memory is a headline too, so this grows by less than a vector would.
void FunctionSum::Grow(size_t expected) {
  const size_t size = sum_.records.size();
  if (size > kMaxRecords)
    throw std::length_error("a function has too many records");
  sum_.records.reserve(size + std::max(expected, size / 8 + 1));
  const size_t capacity = sum_.records.capacity();
  const size_t slots = std::max(narrow_index_.size(), wide_index_.size());
  if (capacity > slots / 2 ||
      (capacity > kMaxNarrowRecords && wide_index_.empty()))
    RebuildIndex();
}

void FunctionSum::RebuildIndex() {
  const auto fill = [&]<typename Slot>(RawVector<Slot>& index) {
    index = RawVector<Slot>(kSlotsPerRecord * sum_.records.capacity(), 0);
    for (uint32_t place = 1; place < sum_.records.size(); ++place) {
      const Record& record = sum_.records[place];
      size_t slot = FirstSlot(record.parent, record, index.size());
      while (index[slot] != 0) {
        if (++slot == index.size()) slot = 0;
      }
      index[slot] = place;
    }
  };
  narrow_index_ = RawVector<uint16_t>();
  sum_.records.capacity() <= kMaxNarrowRecords ? fill(narrow_index_)
                                               : fill(wide_index_);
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

absl::Status FunctionSum::AddExtras(const Function& function,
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
