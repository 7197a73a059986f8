#ifndef AFDO_FORMATS_INSTR_LAYOUT_H_
#define AFDO_FORMATS_INSTR_LAYOUT_H_

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "absl/strings/string_view.h"
#include "gcov_model/instr/flags.h"

// LLVM's instrumentation profiles. A word has 64 bits, a number in brackets is
// the first version with that field, and (pad) is zeros up to a whole word.
//
// A raw file has one profile for each executable or library of a run, in the
// target's byte order:
//   header      see RawHeader
//   binary ids  each a size word, bytes (pad)
//   records     see raw_records.cc
//   counters, and [9] bitmaps, each with the padding that the header gives
//   names       chunks (pad)
//   vtables     [10] each a name hash, address, u32 size (pad); chunks (pad)
//   values      a block for each record that has sites
//
// An indexed file is little-endian:
//   header      magic, version, 0, 0, and the offsets of the table, [8]
//   MemProf,
//               [9] binary ids, [10] traces and [12] vtable names
//   summary     6, 16, six words, 16 triples; a second if context-sensitive
//   buckets     u16 entries, each: name hash, name size, data size, name,
//   records
//     record    hash, length, counters, [11] length, a word for each bitmap
//               byte, a block of values
//   table       (pad) buckets, names, each bucket's offset or 0
//   binary ids  a size word, and then as above
//   vtables     a size word, chunks (pad)
//   traces      count, stream size, each: weight, length, name hashes
//
// A chunk is a ULEB128 size, a ULEB128 zlib size or 0, and names joined by byte
// 1. A block of values is a u32 size, u32 kinds, and for each kind: u32 kind,
// u32 sites, a length byte for each site (pad), and pairs of value and count.

namespace afdo::instr {

inline constexpr uint64_t kRawMagic = 0xff6c70726f667281;
inline constexpr uint64_t kRawMagic32 = 0xff6c70726f665281;  // Of pointers.
inline constexpr uint64_t kIndexedMagic = 0x8169666f72706cff;

inline constexpr int kOldestRawVersion = 7;
inline constexpr int kNewestRawVersion = 11;

inline constexpr size_t kWord = 8;
inline constexpr char kNameSeparator = 1;
inline constexpr uint64_t kSummaryFields = 6;

// Of records, counters, bitmap bytes, sites or vtables in one raw profile, and
// of counters, bitmap bytes or sites in any record.
inline constexpr uint64_t kMaxEntries = 1 << 28;

// Text has flags, each on a line after a colon, and then records.
struct TextFlag {
  absl::string_view name;
  uint64_t bits;
};
inline constexpr std::array<TextFlag, 8> kTextFlags = {{
    {"csir", kIrLevel | kContextSensitive},
    {"ir", kIrLevel},
    {"entry_first", kEntryFirst},
    {"instrument_loop_entries", kLoopEntries},
    {"single_byte_coverage", kByteCounters},
    {"temporal_prof_traces", kTemporal},
    {"fe", 0},
    {"not_entry_first", 0},
}};
inline constexpr absl::string_view kHashLabel = "# Func Hash:";
inline constexpr absl::string_view kUnknownTarget = "** External Symbol **";

constexpr uint64_t PaddingAfter(uint64_t size) { return -size % kWord; }

// Whether a little-endian file's bytes are to be reversed on this host.
inline constexpr bool kSwapLittle = std::endian::native != std::endian::little;

template <typename T = uint64_t>
[[gnu::always_inline]] inline T Load(const char* bytes, bool swap) {
  T number;
  std::memcpy(&number, bytes, sizeof number);
  return swap ? std::byteswap(number) : number;
}

}  // namespace afdo::instr

#endif  // AFDO_FORMATS_INSTR_LAYOUT_H_
