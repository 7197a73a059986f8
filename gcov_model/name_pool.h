#ifndef GCOV_MODEL_NAME_POOL_H_
#define GCOV_MODEL_NAME_POOL_H_

#include <cstdint>
#include <memory>
#include <shared_mutex>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "afdo/base/raw_vector.h"

namespace afdo {

// Text, and a number that tells equal texts apart.
struct Name {
  absl::string_view text;
  uint32_t scope = 0;
};

// Gives each distinct name a small id, and keeps one copy of its text, which
// never moves. Threads may call Intern() together, but nothing else meanwhile.
class NamePool {
 public:
  static constexpr uint32_t kMaxSize = 1 << 30;

  // Takes many names at once, so that locks and cache misses are shared.
  void Intern(absl::Span<const Name> names, uint32_t* ids);

  // The one lookup that is safe beside Intern().
  absl::string_view LockedText(uint32_t id) {
    const std::shared_lock lock(mutex_);
    return names_[id].text;
  }

  const Name& operator[](uint32_t id) const { return names_[id]; }
  uint32_t size() const { return names_.size(); }

  // Keeps only `ids`, which become 0, 1, 2...
  void Renumber(absl::Span<const uint32_t> ids);

 private:
  struct Entry {
    const char* text;
    uint32_t size;
    uint32_t scope;
    uint32_t hash;
    uint32_t id;
  };
  struct EntryHash {
    size_t operator()(const Entry& entry) const { return entry.hash; }
  };
  struct SameName {
    bool operator()(const Entry& a, const Entry& b) const;
  };

  static Entry MakeEntry(const Name& name, uint32_t id);
  uint32_t Insert(Entry entry);
  const char* Store(absl::string_view text);

  std::shared_mutex mutex_;
  std::vector<Name> names_;
  // Emptied by Renumber() and rebuilt when next needed, which is seldom.
  absl::flat_hash_set<Entry, EntryHash, SameName> index_;
  std::vector<RawVector<char>> blocks_;
};

}  // namespace afdo

#endif  // GCOV_MODEL_NAME_POOL_H_
