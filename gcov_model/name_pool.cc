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

namespace afdo {

namespace {

inline uint32_t HashOf(const Name& name) {
  const uint64_t text = XXH3_64bits(name.text.data(), name.text.size());
  return std::max<uint32_t>(text + uint64_t{name.scope} * 0x9e3779b9, 1);
}

[[gnu::always_inline]] inline void Prefetch(absl::string_view text) {
  __builtin_prefetch(text.data());
  __builtin_prefetch(text.data() + text.size() / 2);
  __builtin_prefetch(text.data() + text.size());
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

void NamePool::Intern(absl::Span<const Name> names, uint32_t* ids) {
  // Until a name is found, its id is its hash.
  std::ranges::transform(names, ids, HashOf);
  RawVector<uint32_t> missing(names.size());
  size_t missing_count = 0;

  std::shared_lock reading(mutex_);
  if (names_.empty() || index_.empty()) {
    std::iota(missing.begin(), missing.end(), 0);
    missing_count = missing.size();
  } else {
    constexpr size_t kStage = 6;
    for (size_t i = 0; i < names.size(); ++i) {
      if (i + 3 * kStage < names.size()) {
        __builtin_prefetch(&index_[ids[i + 3 * kStage] & (index_.size() - 1)]);
        __builtin_prefetch(&names_[FirstWithHash(ids[i + 2 * kStage]).id]);
        Prefetch(names_[FirstWithHash(ids[i + kStage]).id].text);
      }
      if (const Slot& slot = Find(names[i], ids[i]); slot.hash != 0) {
        ids[i] = slot.id;
      } else {
        missing[missing_count++] = i;
      }
    }
  }
  reading.unlock();
  if (missing_count == 0) return;

  const std::lock_guard writing(mutex_);
  ReserveIndex(names_.size() + missing_count);
  for (size_t next = 0; next < missing_count; ++next) {
    if (constexpr size_t kAhead = 8; next + kAhead < missing_count)
      __builtin_prefetch(
          &index_[ids[missing[next + kAhead]] & (index_.size() - 1)]);
    const uint32_t i = missing[next];
    Slot& slot = Find(names[i], ids[i]);
    if (slot.hash == 0) {
      slot = {ids[i], size()};
      names_.push_back({Store(names[i].text), names[i].scope});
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

absl::string_view NamePool::Store(absl::string_view text) {
  constexpr size_t kBlockSize = 64 << 10;
  if (text.empty()) return "";
  if (blocks_.empty() ||
      blocks_.back().capacity() - blocks_.back().size() < text.size()) {
    blocks_.emplace_back().reserve(std::max(kBlockSize, text.size()));
  }
  RawVector<char>& block = blocks_.back();
  const size_t start = block.size();
  block.resize(start + text.size());
  std::memcpy(&block[start], text.data(), text.size());
  return {&block[start], text.size()};
}

void NamePool::Renumber(absl::Span<const uint32_t> ids) {
  std::vector<Name> kept;
  kept.reserve(ids.size());
  for (const uint32_t id : ids) kept.push_back(names_[id]);
  names_ = std::move(kept);
  index_ = std::vector<Slot>();
}

}  // namespace afdo
