#ifndef AFDO_IO_WORDS_H_
#define AFDO_IO_WORDS_H_

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/string_view.h"
#include "afdo/io/input.h"

// GCC's files are made of 32-bit words in either byte order. A 64-bit number
// is two words, the low one first.

namespace afdo {

inline uint32_t LoadU32(const char* bytes, std::endian order) {
  uint32_t word;
  std::memcpy(&word, bytes, sizeof word);
  return order == std::endian::native ? word : std::byteswap(word);
}

inline uint64_t LoadU64(const char* bytes, std::endian order) {
  return LoadU32(bytes, order) | uint64_t{LoadU32(bytes + 4, order)} << 32;
}

inline void StoreU32(char* bytes, uint32_t word, std::endian order) {
  if (order != std::endian::native) word = std::byteswap(word);
  std::memcpy(bytes, &word, sizeof word);
}

inline void StoreU64(char* bytes, uint64_t number, std::endian order) {
  StoreU32(bytes, static_cast<uint32_t>(number), order);
  StoreU32(bytes + 4, number >> 32, order);
}

// A checked cursor. The first error sticks, and reads give zeros after it, so
// a run of reads needs one look at status().
class WordCursor {
 public:
  WordCursor(Input& input, std::endian order) : input_(input), order_(order) {}

  Input& input() { return input_; }
  std::endian order() const { return order_; }
  const absl::Status& status() const { return status_; }
  bool ok() const { return status_.ok(); }

  // `what` completes "the file ends in".
  uint32_t U32(absl::string_view what) {
    const absl::string_view bytes = Bytes(4, what);
    return bytes.empty() ? 0 : LoadU32(bytes.data(), order_);
  }
  uint64_t U64(absl::string_view what) {
    const absl::string_view bytes = Bytes(8, what);
    return bytes.empty() ? 0 : LoadU64(bytes.data(), order_);
  }
  // Valid until the next read.
  absl::string_view Bytes(size_t size, absl::string_view what) {
    if (!ok()) return {};
    if (!input_.Fill(size)) {
      status_ = input_.Truncated(what);
      return {};
    }
    const absl::string_view bytes(input_.window().data(), size);
    input_.Skip(size);
    return bytes;
  }

  // Reads a number of entries, and refuses it if the rest of the file is known
  // to be too short for that many of `min_size` bytes. `entries` is a plural.
  uint32_t EntryCount(size_t min_size, absl::string_view entries);

  // Reads a word that must be `tag`.
  void ExpectTag(uint32_t tag, absl::string_view section);

  // Records an error in the word just read, unless there is one already.
  void RejectLastWord(absl::string_view cause);

 private:
  Input& input_;
  std::endian order_;
  absl::Status status_;
};

// How GCC's files start: AutoFDO profiles and .gcda files alike.

inline constexpr uint32_t kGcovMagic = 0x67636461;        // "gcda"
inline constexpr uint32_t kGcdaStreamMagic = 0x6763666e;  // "gcfn"
inline constexpr uint32_t kGcnoMagic = 0x67636e6f;        // "gcno"

// The byte order in which `start` begins with `magic`, if any.
inline std::optional<std::endian> OrderOfMagic(absl::string_view start,
                                               uint32_t magic = kGcovMagic) {
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    if (start.size() >= 4 && LoadU32(start.data(), order) == magic)
      return order;
  }
  return std::nullopt;
}

// Whether the word after the magic names a compiler: GCC 4.8 is "408.", 7 is
// "A7..", and 12 is "B2..".
inline bool IsGccRelease(uint32_t version) {
  const unsigned char first = version >> 24;
  return (absl::ascii_isupper(first) || (first >= '3' && first <= '6')) &&
         absl::ascii_isdigit(version >> 16 & 0xff);
}

// AutoFDO profiles have the same magic. Their version is a small number, or
// that of GCC 4.7, and then only the first tag tells them apart.
inline bool StartsAsGcda(absl::string_view start) {
  const std::optional<std::endian> order = OrderOfMagic(start);
  if (!order.has_value() || start.size() < 8) return false;
  constexpr uint32_t kLegacyAutoFdo = 0x3430372a;
  const uint32_t version = LoadU32(&start[4], *order);
  if (version != kLegacyAutoFdo) return IsGccRelease(version);
  const uint32_t tag = start.size() < 16 ? 0 : LoadU32(&start[12], *order);
  return tag == 0x01000000 || tag == 0xa3000000;  // A function, or a summary.
}

}  // namespace afdo

#endif  // AFDO_IO_WORDS_H_
