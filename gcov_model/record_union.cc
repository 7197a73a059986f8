#include "gcov_model/record_union.h"

#include <algorithm>
#include <stdexcept>

namespace afdo {
namespace {

// Enough that a search seldom meets another record, and mispredicts.
constexpr size_t kSlotsPerRecord = 4;

constexpr size_t kMaxNarrowRecords = 1 << 16;
constexpr size_t kMaxRecords = 1 << 30;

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

void RecordUnion::Prepare(const RawVector<Record>& added) {
  if (records_.empty()) {
    records_.reserve(added.size());
    records_.push_back(Record::Body(0, 0, added[0].symbol()));
    RebuildIndex();
  } else if (records_.size() < 4 * added.size()) {
    Prefetch(narrow_index_);
    Prefetch(records_);
  }
}

// Memory is a headline too, so this grows by less than a vector would.
void RecordUnion::Grow(size_t expected) {
  const size_t size = records_.size();
  if (size > kMaxRecords)
    throw std::length_error("a function has too many records");
  records_.reserve(size + std::max(expected, size / 8 + 1));
  const size_t capacity = records_.capacity();
  const size_t slots = std::max(narrow_index_.size(), wide_index_.size());
  if (capacity > slots / 2 ||
      (capacity > kMaxNarrowRecords && wide_index_.empty()))
    RebuildIndex();
}

void RecordUnion::RebuildIndex() {
  const auto fill = [&]<typename Slot>(RawVector<Slot>& index) {
    index = RawVector<Slot>(kSlotsPerRecord * records_.capacity(), 0);
    for (uint32_t place = 1; place < records_.size(); ++place) {
      const Record& record = records_[place];
      size_t slot = FirstSlot(record.parent, record, index.size());
      while (index[slot] != 0) {
        if (++slot == index.size()) slot = 0;
      }
      index[slot] = place;
    }
  };
  narrow_index_ = RawVector<uint16_t>();
  records_.capacity() <= kMaxNarrowRecords ? fill(narrow_index_)
                                           : fill(wide_index_);
}

}  // namespace afdo
