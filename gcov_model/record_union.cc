#include "gcov_model/record_union.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace afdo {
namespace {

// Enough that a search seldom meets another record, and mispredicts.
constexpr size_t kSlotsPerRecord = 4;

constexpr size_t kMaxNarrowRecords = 1 << 16;
constexpr size_t kMaxRecords = 1 << 30;

// Many functions are added only once or twice. Until then each borrows an index
// that is in the cache, and fills it anew.
constexpr uint32_t kMostAdditionsWithoutIndex = 2;
thread_local RawVector<uint16_t> spare_index;

// The searches would miss the cache one by one. It loads, because a processor
// drops most of so many prefetches.
template <typename T>
void Touch(const RawVector<T>& items) {
  constexpr size_t kCacheLine = 64;
  const auto* const bytes =
      reinterpret_cast<const volatile char*>(items.data());
  for (size_t at = 0; at < items.size() * sizeof(T); at += kCacheLine)
    static_cast<void>(bytes[at]);
}

// The old pages go back to the system meanwhile, so that a giant function is
// never resident twice.
void MoveToMoreRoom(RawVector<Record>& records, size_t capacity) {
  constexpr size_t kPiece = 256 << 10;
  RawVector<Record> moved;
  moved.reserve(capacity);
  moved.resize(records.size());
  char* const from = reinterpret_cast<char*>(records.data());
  const size_t bytes = records.size() * sizeof(Record);
  for (size_t at = 0, size = 0; at < bytes; at += size) {
    size = std::min(bytes - at,
                    kPiece - reinterpret_cast<uintptr_t>(from + at) % kPiece);
    std::memcpy(reinterpret_cast<char*>(moved.data()) + at, from + at, size);
    if (size == kPiece && bytes > 4 * kPiece)
      madvise(from + at, size, MADV_DONTNEED);
  }
  records = std::move(moved);
}

}  // namespace

RawVector<Record> RecordUnion::Finish() && {
  wide_index_ = RawVector<uint32_t>();
  return std::move(records_);
}

bool RecordUnion::Adopt(const RawVector<Record>& added) {
  Append(records_, added.data(), added.size());
  records_[0] = Record::Body(0, 0, added[0].symbol(), added[0].count);
  if (RebuildIndex()) {
    ++additions_;
    ReturnBorrowedIndex();
    return true;
  }
  records_.resize(1);
  count(0) = 0;
  wide_index_.clear();
  return false;
}

void RecordUnion::Prepare(const RawVector<Record>& added) {
  if (records_.size() < 16 * added.size()) {
    Touch(narrow_index_);
    Touch(records_);
  }
  if (additions_ > kMostAdditionsWithoutIndex) return;
  ++additions_;
  if (wide_index_.empty()) RebuildIndex();
}

void RecordUnion::ReturnBorrowedIndex() {
  if (additions_ <= kMostAdditionsWithoutIndex && !narrow_index_.empty())
    spare_index = std::exchange(narrow_index_, {});
}

void RecordUnion::Grow(size_t expected) {
  const size_t size = records_.size();
  if (size == records_.capacity()) {
    // Memory is a headline too, so this grows by less than a vector would,
    // until the spare room is whole pages, which cost nothing.
    MoveToMoreRoom(records_, size < kMaxNarrowRecords
                                 ? size + std::max(expected, size / 8 + 1)
                                 : 4 * size);
  }
  if (size == room_ || (wide_index_.empty() && records_.capacity() > room_))
    RebuildIndex();
}

template <typename Slot>
bool RecordUnion::FillIndex(RawVector<Slot>& index, size_t slot_count) {
  index.clear();
  index.resize(slot_count);
  Slot* const slots = index.data();
  std::fill_n(slots, slot_count, 0);
  const uint32_t place_mask = PlaceMask();
  const Record* const records = records_.data();
  const uint32_t size = records_.size();
  for (uint32_t place = 1; place < size; ++place) {
    if (constexpr uint32_t kAhead = 16;
        sizeof(Slot) > 2 && place + kAhead < size) {
      const Record& later = records[place + kAhead];
      __builtin_prefetch(
          &slots[FirstSlot(HashOfRecord(later.parent, later), slot_count)]);
    }
    const Record& record = records[place];
    const uint64_t hash = HashOfRecord(record.parent, record);
    const uint32_t tag = TagOf<Slot>(hash, place_mask);
    size_t slot = FirstSlot(hash, slot_count);
    while (ABSL_PREDICT_FALSE(slots[slot] != 0)) {
      if (const uint32_t other = slots[slot] ^ tag;
          other <= place_mask && Matches(records[other], record.parent, record))
        return false;
      if (++slot == slot_count) slot = 0;
    }
    slots[slot] = tag | place;
  }
  return true;
}

bool RecordUnion::RebuildIndex() {
  if (records_.size() > kMaxRecords)
    throw std::length_error("a function has too many records");
  ReturnBorrowedIndex();
  narrow_index_ = RawVector<uint16_t>();
  wide_index_ = RawVector<uint32_t>();
  const size_t capacity = records_.capacity();
  if (capacity > kMaxNarrowRecords) {
    // Here room matters more than mispredictions: it gets three quarters full.
    room_ = std::max(records_.size(), kMaxNarrowRecords) / 4 * 7;
    return FillIndex(wide_index_, size_t{room_} / 3 * 4);
  }
  room_ = std::min(2 * capacity, kMaxNarrowRecords);
  size_t slots = kSlotsPerRecord * capacity;
  if (additions_ <= kMostAdditionsWithoutIndex) {
    narrow_index_.swap(spare_index);
    // Room costs nothing here, while it is in the nearest cache.
    constexpr size_t kSlotsInCache = 12 << 10;
    slots = std::max(slots, std::min(3 * slots, kSlotsInCache));
  }
  return FillIndex(narrow_index_, slots);
}

}  // namespace afdo
