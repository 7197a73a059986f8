#include "gcov_model/name_pool.h"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <stdexcept>

#include "absl/hash/hash.h"

namespace afdo {

bool NamePool::SameName::operator()(const Entry& a, const Entry& b) const {
  return a.hash == b.hash && a.scope == b.scope &&
         absl::string_view(a.text, a.size) == absl::string_view(b.text, b.size);
}

NamePool::Entry NamePool::MakeEntry(const Name& name, uint32_t id) {
  return {name.text.data(), static_cast<uint32_t>(name.text.size()), name.scope,
          static_cast<uint32_t>(absl::HashOf(name.text, name.scope)), id};
}

void NamePool::Intern(absl::Span<const Name> names, uint32_t* ids) {
  constexpr size_t kLookahead = 8;
  // Until it is inserted, an entry's id is its place in `names`.
  RawVector<Entry> entries(names.size());
  for (size_t i = 0; i < names.size(); ++i) entries[i] = MakeEntry(names[i], i);

  size_t missing = 0;
  {
    const std::shared_lock lock(mutex_);
    for (size_t i = 0; i < entries.size(); ++i) {
      if (i + kLookahead < entries.size()) {
        index_.prefetch(entries[i + kLookahead]);
      }
      if (const auto found = index_.find(entries[i]); found != index_.end()) {
        ids[i] = found->id;
      } else {
        entries[missing++] = entries[i];
      }
    }
  }
  if (missing == 0) return;

  const std::lock_guard lock(mutex_);
  for (uint32_t id = index_.size(); id < names_.size(); ++id) {
    index_.insert(MakeEntry(names_[id], id));
  }
  for (size_t i = 0; i < missing; ++i) ids[entries[i].id] = Insert(entries[i]);
}

uint32_t NamePool::Insert(Entry entry) {
  if (names_.size() == kMaxSize) throw std::length_error("too many names");
  return index_
      .lazy_emplace(entry,
                    [&](const auto& construct) {
                      entry.text = Store({entry.text, entry.size});
                      entry.id = names_.size();
                      names_.push_back({{entry.text, entry.size}, entry.scope});
                      construct(entry);
                    })
      ->id;
}

const char* NamePool::Store(absl::string_view text) {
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
  return &block[start];
}

void NamePool::Renumber(absl::Span<const uint32_t> ids) {
  std::vector<Name> kept;
  kept.reserve(ids.size());
  for (const uint32_t id : ids) kept.push_back(names_[id]);
  names_ = std::move(kept);
  index_ = {};
}

}  // namespace afdo
