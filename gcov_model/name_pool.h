#ifndef GCOV_MODEL_NAME_POOL_H_
#define GCOV_MODEL_NAME_POOL_H_

#include <cstdint>
#include <shared_mutex>
#include <vector>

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
  void Intern(absl::Span<const Name> names, uint32_t* ids, int jobs = 1);

  // Saves growing step by step to that many names. Safe beside Intern().
  void Reserve(size_t names);

  // How many of the first of `names` have the ids from `id` on, in turn. It
  // takes no hashing, and is safe beside Intern().
  size_t CountInOrder(uint32_t id, absl::Span<const Name> names);

  // The one other lookup that is safe beside Intern().
  absl::string_view LockedText(uint32_t id) {
    const std::shared_lock lock(mutex_);
    return names_[id].text;
  }

  const Name& operator[](uint32_t id) const { return names_[id]; }
  uint32_t size() const { return names_.size(); }

  // Keeps only `ids`, which become 0, 1, 2...
  void Renumber(absl::Span<const uint32_t> ids);

 private:
  // A name's hash and id. The index is not an Abseil table, so that slots,
  // names and texts can be prefetched in stages.
  struct Slot {
    uint32_t hash = 0;  // 0 is free.
    uint32_t id = 0;
  };

  Slot& Find(const Name& name, uint32_t hash);
  Slot& FirstWithHash(uint32_t hash);
  void ReserveIndex(size_t names);
  void LookUp(absl::Span<const Name> names, const uint32_t* hashes,
              uint32_t* ids);
  char* Allocate(size_t size, size_t more);

  std::shared_mutex mutex_;
  std::vector<Name> names_;
  // Emptied by Renumber() and rebuilt when next needed, which is seldom.
  std::vector<Slot> index_;
  std::vector<RawVector<char>> blocks_;
  size_t used_ = 0;  // Of the last block.
};

}  // namespace afdo

#endif  // GCOV_MODEL_NAME_POOL_H_
