#ifndef AFDO_FORMATS_INSTR_READING_H_
#define AFDO_FORMATS_INSTR_READING_H_

#include <algorithm>
#include <bitset>
#include <cstdint>

#include "absl/status/statusor.h"
#include "afdo/formats/instr/layout.h"
#include "afdo/formats/instr/name_index.h"
#include "afdo/formats/instr/reader.h"

// What the three readers share.

namespace afdo::instr {

// The reading of one file.
struct Reading {
  Input& input;
  NameIndex& names;
  Target& target;
  FileFacts& facts;
  int jobs;
};

absl::Status ReadRaw(const Reading& reading, ProgramCache& programs);
absl::Status ReadIndexed(const Reading& reading);
absl::Status ReadText(const Reading& reading);

// The rest is for the two binary formats. `what` completes "the file ends in".

// Valid until the next read.
inline absl::StatusOr<absl::string_view> ReadBytes(Input& input, size_t size,
                                                   const char* what) {
  if (!input.Fill(size)) return input.Truncated(what);
  const absl::string_view bytes(input.window().data(), size);
  input.Skip(size);
  return bytes;
}

absl::StatusOr<uint64_t> ReadWord(Input& input, bool swap, const char* what);

// Calls `take` with the bytes, the first index and the number of some entries
// of `size` bytes, until it has had `count`. They come at most `most` at once.
template <typename Take>
absl::Status ReadEntries(Input& input, uint64_t count, size_t size, size_t most,
                         const char* what, Take take) {
  for (uint64_t done = 0; done < count;) {
    if (!input.Fill(size)) return input.Truncated(what);
    const size_t some =
        std::min<uint64_t>({count - done, input.window().size() / size, most});
    take(input.window().data(), done, some);
    input.Skip(some * size);
    done += some;
  }
  return absl::OkStatus();
}

absl::Status SkipBytes(Input& input, uint64_t size, const char* what);

// Reads the word after the magic, and refuses what is not supported.
struct VersionWord {
  int version;
  uint64_t flags;
};
absl::StatusOr<VersionWord> ReadVersion(Input& input, bool swap,
                                        const char* format, int oldest,
                                        int newest);
absl::Status RefuseCorrelated(const Input& input, uint64_t offset);

// Appends those in the next `size` bytes to the facts.
absl::Status ReadBinaryIds(const Reading& reading, uint64_t size, bool swap);

// Parses a whole block of values, or returns false. It calls `on_sites` with
// each part and its size, and `visit` with each part, site, value and count.
template <typename OnSites, typename Visit>
bool ParseValues(absl::string_view block, bool swap, OnSites on_sites,
                 Visit visit) {
  if (block.size() < kWord) return false;
  std::bitset<kValueParts.size()> seen;
  uint32_t kinds = Load<uint32_t>(block.data() + 4, swap);
  for (block.remove_prefix(kWord); kinds != 0; --kinds) {
    if (block.size() < kWord) return false;
    const uint32_t kind = Load<uint32_t>(block.data(), swap);
    const uint32_t count = Load<uint32_t>(block.data() + 4, swap);
    const uint64_t header_size = kWord + count + PaddingAfter(count);
    if (kind >= seen.size() || seen[kind] || header_size > block.size() ||
        count > kMaxEntries)
      return false;
    seen[kind] = true;
    on_sites(kValueParts[kind], count);
    const char* const lengths = block.data() + kWord;
    block.remove_prefix(header_size);
    for (uint32_t site = 0; site < count; ++site) {
      for (uint8_t left = lengths[site]; left != 0; --left) {
        if (block.size() < 2 * kWord) return false;
        visit(kValueParts[kind], site, Load(block.data(), swap),
              Load(block.data() + kWord, swap));
        block.remove_prefix(2 * kWord);
      }
    }
  }
  return block.empty();
}

}  // namespace afdo::instr

#endif  // AFDO_FORMATS_INSTR_READING_H_
