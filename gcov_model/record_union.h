#ifndef GCOV_MODEL_RECORD_UNION_H_
#define GCOV_MODEL_RECORD_UNION_H_

#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/base/optimization.h"
#include "afdo/base/raw_vector.h"
#include "gcov_model/function.h"

namespace afdo {

// Of a record's identity under `parent`; its high bits are the best. The parent
// comes in last, because it is the result of an earlier search.
inline uint64_t HashOfRecord(uint32_t parent, const Record& record) {
  const uint64_t own =
      record.location * 0xff51afd7ed558ccd + record.label * 0xc4ceb9fe1a85ec53;
  return own + parent * 0x9e3779b97f4a7c15;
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
    Prepare(added);
    places.resize(added.size());
    places[0] = 0;
    add(added[0].count, records_[0].count);
    const size_t old_size = records_.size();
    for (size_t done = 1;;) {
      done = wide_index_.empty()
                 ? AddUntilFull(added, done, add, narrow_index_, places.data())
                 : AddUntilFull(added, done, add, wide_index_, places.data());
      if (done == added.size()) return;
      // The rest probably holds new records at the rate so far.
      Grow((records_.size() - old_size) * (added.size() - done) / done);
    }
  }

  size_t size() const { return records_.size(); }
  Count& count(uint32_t place) { return records_[place].count; }

  // The union is spent.
  RawVector<Record> Finish() && { return std::move(records_); }

 private:
  static size_t FirstSlot(uint32_t parent, const Record& record, size_t slots) {
    return WideCount{HashOfRecord(parent, record)} * slots >> 64;
  }

  // Adds records from `first` on, and returns how far it got.
  template <typename AddCount, typename Slot>
  size_t AddUntilFull(const RawVector<Record>& added, size_t first,
                      AddCount add, RawVector<Slot>& index, uint32_t* places);
  void Prepare(const RawVector<Record>& added);
  void Grow(size_t expected);
  void RebuildIndex();

  RawVector<Record> records_;
  // Open addressing, in which 0 is free. Only the largest need wide slots.
  RawVector<uint16_t> narrow_index_;
  RawVector<uint32_t> wide_index_;
};

template <typename AddCount, typename Slot>
size_t RecordUnion::AddUntilFull(const RawVector<Record>& added, size_t first,
                                 AddCount add, RawVector<Slot>& index,
                                 uint32_t* places) {
  uint32_t size = records_.size();
  const uint32_t capacity = records_.capacity();
  records_.resize(capacity);
  Record* const records = records_.data();
  Slot* const slots = index.data();
  const size_t slot_count = index.size();

  const Record* const end = added.data() + added.size();
  uint32_t* next_place = places + first;
  uint32_t place = next_place[-1];
  for (const Record* record = added.data() + first; record != end; ++record) {
    const uint32_t parent = places[record->parent];
    const auto differs = [&](const Record& other) {
      return ((other.location ^ record->location) | (other.parent ^ parent) |
              (other.label ^ record->label)) != 0;
    };
    // Four records in five follow the same one as when they were first added.
    ++place;
    if (place == size || differs(records[place])) {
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
    add(record->count, records[place].count);
    *next_place++ = place;
  }
  records_.resize(size);
  return next_place - places;
}

}  // namespace afdo

#endif  // GCOV_MODEL_RECORD_UNION_H_
