#include "gcov_model/name_pool.h"

#define XXH_INLINE_ALL  // Faster than Abseil's hash on long names.
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "afdo/base/parallel.h"
#include "afdo/base/prefetch.h"

namespace afdo {

namespace {

constexpr uint32_t kMissing = ~0U;

constexpr size_t kSliceSize = 256;

// Readers of text come here for each function, and stay for less time than it
// takes to sleep and wake.
template <typename Lock>
Lock Acquire(std::shared_mutex& mutex) {
  constexpr int kTries = 5000;
  Lock lock(mutex, std::defer_lock);
  for (int i = 0; i < kTries; ++i) {
    if (lock.try_lock()) return lock;
  }
  return Lock(mutex);
}

inline uint32_t HashOf(const Name& name) {
  const uint64_t text = XXH3_64bits(name.text.data(), name.text.size());
  return std::max<uint32_t>(text + uint64_t{name.scope} * 0x9e3779b9, 1);
}

}  // namespace

NamePool::Slot& NamePool::FirstWithHash(uint32_t hash) {
  for (size_t at = hash;; ++at) {
    Slot& slot = index_[at & (index_.size() - 1)];
    if (slot.hash == hash || slot.hash == 0) return slot;
  }
}

inline NamePool::Slot& NamePool::Find(const Name& name, uint32_t hash) {
  for (size_t at = hash;; ++at) {
    Slot& slot = index_[at & (index_.size() - 1)];
    if (slot.hash == 0 ||
        (slot.hash == hash && names_[slot.id].scope == name.scope &&
         names_[slot.id].text == name.text)) {
      return slot;
    }
  }
}

// Sets each name's id, or kMissing.
void NamePool::LookUp(absl::Span<const Name> names, const uint32_t* hashes,
                      uint32_t* ids) {
  if (names_.empty() || index_.empty()) {
    std::fill_n(ids, names.size(), kMissing);
    return;
  }
  constexpr size_t kStage = 6;
  for (size_t i = 0; i < names.size(); ++i) {
    if (i + 3 * kStage < names.size()) {
      __builtin_prefetch(&index_[hashes[i + 3 * kStage] & (index_.size() - 1)]);
      __builtin_prefetch(&names_[FirstWithHash(hashes[i + 2 * kStage]).id]);
      Prefetch(names_[FirstWithHash(hashes[i + kStage]).id].text);
    }
    const Slot& slot = Find(names[i], hashes[i]);
    ids[i] = slot.hash != 0 ? slot.id : kMissing;
  }
}

void NamePool::Intern(absl::Span<const Name> names, uint32_t* ids, int jobs) {
  RawVector<uint32_t> hashes(names.size());
  ForEachSlice(names.size(), kSliceSize, jobs, [&](size_t begin, size_t end) {
    const absl::Span<const Name> slice = names.subspan(begin, end - begin);
    std::ranges::transform(slice, &hashes[begin], HashOf);
    const auto reading = Acquire<std::shared_lock<std::shared_mutex>>(mutex_);
    LookUp(slice, &hashes[begin], ids + begin);
  });
  size_t missing = 0;
  size_t missing_bytes = 0;
  for (size_t i = 0; i < names.size(); ++i) {
    missing += ids[i] == kMissing;
    missing_bytes += ids[i] == kMissing ? names[i].text.size() : 0;
  }
  if (missing == 0) return;

  const auto writing = Acquire<std::unique_lock<std::shared_mutex>>(mutex_);
  ReserveIndex(names_.size() + missing);
  const size_t first_new = names_.size();
  std::vector<char*> homes;
  homes.reserve(missing);
  if (first_new + missing > names_.capacity())
    names_.reserve(std::max(first_new + missing, 2 * first_new));
  // New names point to the caller's text until it is copied.
  const absl::Cleanup copy = [&] {
    ForEachSlice(homes.size(), kSliceSize + homes.size() / 16, jobs,
                 [&](size_t begin, size_t end) {
                   for (size_t i = begin; i < end; ++i) {
                     absl::string_view& text = names_[first_new + i].text;
                     text = {homes[i], text.copy(homes[i], text.size())};
                   }
                 });
  };
  for (size_t i = 0; i < names.size(); ++i) {
    if (ids[i] != kMissing) continue;
    if (constexpr size_t kAhead = 8; i + kAhead < names.size())
      __builtin_prefetch(&index_[hashes[i + kAhead] & (index_.size() - 1)]);
    Slot& slot = Find(names[i], hashes[i]);
    missing_bytes -= names[i].text.size();
    if (slot.hash == 0) {
      homes.push_back(Allocate(names[i].text.size(), missing_bytes));
      slot = {hashes[i], size()};
      names_.push_back(names[i]);
    }
    ids[i] = slot.id;
  }
}

void NamePool::Reserve(size_t names) {
  const std::lock_guard lock(mutex_);
  if (names <= names_.capacity()) return;
  ReserveIndex(names);
  names_.reserve(std::max(names, 2 * names_.size()));
}

size_t NamePool::CountInOrder(uint32_t id, absl::Span<const Name> names) {
  const std::shared_lock lock(mutex_);
  const auto known = absl::MakeConstSpan(names_).subspan(id);
  constexpr size_t kAhead = 12;
  size_t i = 0;
  for (; i < std::min(names.size(), known.size()); ++i) {
    if (i + kAhead < known.size()) Prefetch(known[i + kAhead].text);
    if (names[i].scope != known[i].scope || names[i].text != known[i].text)
      break;
  }
  return i;
}

void NamePool::ReserveIndex(size_t names) {
  if (names > kMaxSize) throw std::length_error("too many names");
  if (2 * names <= index_.size()) return;
  std::vector<Slot> old =
      std::exchange(index_, std::vector<Slot>(std::bit_ceil(2 * names)));
  if (old.empty()) {
    for (uint32_t id = 0; id < size(); ++id)
      old.push_back({HashOf(names_[id]), id});
  }
  for (const Slot& slot : old) {
    if (slot.hash == 0) continue;
    size_t at = slot.hash;
    while (index_[at & (index_.size() - 1)].hash != 0) ++at;
    index_[at & (index_.size() - 1)] = slot;
  }
}

// A block is also for `more` bytes to come, so that its pages are first touched
// by the threads that copy, and not by malloc.
char* NamePool::Allocate(size_t size, size_t more) {
  constexpr size_t kLeastBlockSize = 64 << 10;
  constexpr size_t kMostMore = 16 << 20;
  if (blocks_.empty() || blocks_.back().size() - used_ < size) {
    blocks_.emplace_back(
        std::max(kLeastBlockSize, size + std::min(more, kMostMore)));
    used_ = 0;
  }
  return blocks_.back().data() + std::exchange(used_, used_ + size);
}

void NamePool::Renumber(absl::Span<const uint32_t> ids) {
  std::vector<Name> kept;
  kept.reserve(ids.size());
  for (const uint32_t id : ids) kept.push_back(names_[id]);
  names_ = std::move(kept);
  index_ = std::vector<Slot>();
}

}  // namespace afdo
