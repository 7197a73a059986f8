#include "gcov_model/instr/versions.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "gcov_model/instr/profile.h"

namespace afdo::instr {
namespace {

constexpr uint64_t kShortMask = ~uint64_t{0} >> 4;

// One long hash in 16 looks short, so this many do once in a million times.
constexpr size_t kEnoughDigests = 5;

}  // namespace

bool IsDigest(uint64_t hash) {
  constexpr uint64_t kLastStatement = 32;
  // So small a number was made up by a person, or by another front end.
  if (hash >> 40 == 0) return false;
  if (hash > kShortMask) return true;
  for (; hash != 0; hash >>= 6) {
    if ((hash & 63) == 0 || (hash & 63) > kLastStatement) return true;
  }
  return false;
}

HashLength HashLengthOf(const Profile& profile) {
  if (profile.has(kIrLevel)) return HashLength::kEither;
  absl::flat_hash_set<uint64_t> short_digests;
  absl::flat_hash_set<uint64_t> shortened;
  for (const Record& record : profile.records) {
    if (record.hash > kShortMask) {
      shortened.insert(record.hash & kShortMask);
    } else if (IsDigest(record.hash)) {
      short_digests.insert(record.hash);
    }
  }
  if (!shortened.empty()) {
    const bool has_short =
        short_digests.size() > kEnoughDigests + shortened.size() / 4 ||
        std::ranges::any_of(short_digests, [&](uint64_t hash) {
          return shortened.contains(hash);
        });
    return has_short ? HashLength::kBoth : HashLength::kLong;
  }
  if (short_digests.empty()) return HashLength::kEither;
  const Origin& origin = profile.origin;
  // An older --llvm N gives version 12 to any hashes, so that proves nothing.
  if (origin.surely_read_by_one >= kShortHashesVersion ||
      (short_digests.size() >= kEnoughDigests &&
       origin.perhaps_read_by_one >= kShortHashesVersion - 1))
    return HashLength::kShort;
  return origin.perhaps_read_by_one < kShortHashesVersion
             ? HashLength::kLong
             : HashLength::kUnknown;
}

}  // namespace afdo::instr
