#ifndef GCOV_MODEL_RECORD_UNION_H_
#define GCOV_MODEL_RECORD_UNION_H_

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/base/optimization.h"
#include "afdo/base/raw_vector.h"
#include "gcov_model/function.h"

namespace afdo {

// Of a record's identity under `parent`; its high bits are the best. The parent
// comes in last, because it is the result of an earlier search. The factors
// spread consecutive values of each field evenly.
inline uint64_t HashOfRecord(uint32_t parent, const Record& record) {
  const uint64_t own =
      record.location * 0x5c9afb6b + (uint64_t{record.label} << 32);
  return (own + parent) * 0x9e3779b96a09e667;
}

// The records of several copies of a function, each once. Records match if
// their parents match and they have the same kind, location and symbol.
//
// A hash index makes adding cost the size of what is added, in any order of
// records, however large the union is.
class RecordUnion {
 public:
  // Finds each record, or makes it with a count of 0, and calls `add` with its
  // count and the one here. Sets `places` to where each one is.
  template <typename AddCount>
  void Add(const RawVector<Record>& added, AddCount add,
           RawVector<uint32_t>& places) {
    places.resize(added.size());
    if (records_.empty() && Adopt(added)) {
      uint32_t* const to = places.data();
      for (uint32_t place = 0; Record& record : records_) {
        add(std::exchange(record.count, 0), record.count);
        to[place] = place;
        ++place;
      }
      return;
    }
    Prepare(added);
    places[0] = 0;
    add(added[0].count, records_[0].count);
    const size_t old_size = records_.size();
    for (size_t done = 1;;) {
      done = wide_index_.empty()
                 ? AddUntilFull(added, done, add, narrow_index_, places.data())
                 : AddUntilFull(added, done, add, wide_index_, places.data());
      if (done == added.size()) return ReturnBorrowedIndex();
      // The rest probably holds new records at the rate so far.
      Grow((records_.size() - old_size) * (added.size() - done) / done);
    }
  }

  size_t size() const { return records_.size(); }
  Count& count(uint32_t place) { return records_[place].count; }

  // The union is spent.
  RawVector<Record> Finish() &&;

 private:
  static size_t FirstSlot(uint64_t hash, size_t slots) {
    return (hash >> 32) * slots >> 32;
  }
  // A slot has a record's place, and in the bits that this leaves, some of its
  // hash. So a search seldom looks at another record.
  uint32_t PlaceMask() const { return std::bit_ceil(room_) - 1; }
  template <typename Slot>
  static uint32_t TagOf(uint64_t hash, uint32_t place_mask) {
    return static_cast<Slot>(hash >> (40 - 8 * sizeof(Slot))) & ~place_mask;
  }

  static bool Matches(const Record& here, uint32_t parent,
                      const Record& added) {
    return ((here.location ^ added.location) | (here.parent ^ parent) |
            (here.label ^ added.label)) == 0;
  }

  // Starts as a copy of `added`, or if that repeats a record, with its first.
  bool Adopt(const RawVector<Record>& added);
  // Adds records from `first` on, and returns how far it got.
  template <typename AddCount, typename Slot>
  [[gnu::noinline]] size_t AddUntilFull(const RawVector<Record>& added,
                                        size_t first, AddCount add,
                                        RawVector<Slot>& index,
                                        uint32_t* places);
  void Prepare(const RawVector<Record>& added);
  void ReturnBorrowedIndex();
  void Grow(size_t expected);
  // Both return false if two records match.
  bool RebuildIndex();
  template <typename Slot>
  bool FillIndex(RawVector<Slot>& index, size_t slot_count);

  RawVector<Record> records_;
  // Open addressing, in which 0 is free. Only the largest need wide slots.
  RawVector<uint16_t> narrow_index_;
  RawVector<uint32_t> wide_index_;
  uint32_t additions_ = 0;  // It stops counting once the index is kept.
  uint32_t room_ = 0;       // The most records that the index takes.
};

template <typename AddCount, typename Slot>
size_t RecordUnion::AddUntilFull(const RawVector<Record>& added, size_t first,
                                 AddCount add, RawVector<Slot>& index,
                                 uint32_t* places) {
  uint32_t size = records_.size();
  const uint32_t capacity = std::min<size_t>(records_.capacity(), room_);
  const uint32_t place_mask = PlaceMask();
  records_.resize(capacity);
  Record* const records = records_.data();
  Slot* const slots = index.data();
  const size_t slot_count = index.size();

  const Record* const end = added.data() + added.size();
  uint32_t* next_place = places + first;
  uint32_t place = next_place[-1];
  for (const Record* record = added.data() + first; record != end; ++record) {
    if (constexpr int kAhead = 16; sizeof(Slot) > 2 && end - record > kAhead) {
      // A wide index is not in the cache. The next places are mostly in a row.
      const uint32_t here = next_place - places;
      const uint32_t later = record[kAhead].parent;
      const uint32_t guess =
          later < here ? places[later] : place + 1 + (later - here);
      __builtin_prefetch(
          &slots[FirstSlot(HashOfRecord(guess, record[kAhead]), slot_count)]);
    }
    const uint32_t parent = places[record->parent];
    // Four records in five follow the same one as when they were first added.
    ++place;
    if (place == size || !Matches(records[place], parent, *record)) {
      const uint64_t hash = HashOfRecord(parent, *record);
      const uint32_t tag = TagOf<Slot>(hash, place_mask);
      size_t slot = FirstSlot(hash, slot_count);
      while ((place = slots[slot]) != 0) {
        place ^= tag;
        if (ABSL_PREDICT_TRUE(place <= place_mask &&
                              Matches(records[place], parent, *record)))
          break;
        if (++slot == slot_count) slot = 0;
      }
      if (place == 0) {
        if (size == capacity) break;
        place = size++;
        slots[slot] = tag | place;
        records[place] = {record->location, 0, parent, record->label};
      }
    }
    add(record->count, records[place].count);
    *next_place++ = place;
  }
  records_.resize(size);
  return next_place - places;
}

}  // namespace afdo

#endif  // GCOV_MODEL_RECORD_UNION_H_
