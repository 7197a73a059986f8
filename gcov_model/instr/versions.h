#ifndef GCOV_MODEL_INSTR_VERSIONS_H_
#define GCOV_MODEL_INSTR_VERSIONS_H_

#include <array>
#include <cstdint>

// The versions of the indexed format, and the LLVM releases that read them.

namespace afdo::instr {

struct Profile;

inline constexpr int kOldestVersion = 7;
inline constexpr int kMemProfVersion = 8;
inline constexpr int kBinaryIdsVersion = 9;
inline constexpr int kTracesVersion = 10;
inline constexpr int kOldBitmapsVersion = 11;
inline constexpr int kNewBitmapsVersion = 12;
inline constexpr int kVtablesVersion = 12;
// From here on, Clang looks for front-end hashes without their top 4 bits.
inline constexpr int kShortHashesVersion = 13;
inline constexpr int kNewestVersion = 13;

inline constexpr int kOldestLlvm = 13;
inline constexpr int kLoopEntriesLlvm = 20;
// Releases to come read the versions before their own.
inline constexpr int kLargestLlvm = 99;

constexpr int OldestLlvmThatReads(int version) {
  constexpr std::array kReleases = {13, 15, 16, 17, 18, 19, 22};
  return kReleases[version - kOldestVersion];
}

constexpr int NewestVersionReadBy(int llvm) {
  int version = kNewestVersion;
  while (version > kOldestVersion && OldestLlvmThatReads(version) > llvm)
    --version;
  return version;
}

// Which versions let -fprofile-instr-use find the larger functions.
enum class HashLength {
  kEither,   // The profile has none, or is not from the front end.
  kLong,     // Those before kShortHashesVersion.
  kShort,    // Those from it on.
  kBoth,     // It has some of each.
  kUnknown,  // Its few hashes are short, which may be chance.
};

// The hashes themselves decide, where there are enough: raw version 10 has
// either, and llvm-profdata 22 labels every profile as 13.
HashLength HashLengthOf(const Profile& profile);

// Whether a front-end hash is that of a larger function. Clang packs up to ten
// statements into 6 bits each, and takes the MD5 of more.
bool IsDigest(uint64_t hash);

}  // namespace afdo::instr

#endif  // GCOV_MODEL_INSTR_VERSIONS_H_
