#include "afdo/formats/instr/raw_records.h"

#include <algorithm>
#include <array>

namespace afdo::instr {
namespace {

// A record is a name hash and a hash; pointers to its counters, [11] uniform
// counters, [9] bitmap, function and values; u32 counters; u16 sites for each
// of 2 or [10] 3 kinds; and [9] aligned u32 bitmap bytes.
template <typename Pointer, int kVersion>
struct Offsets {
  static constexpr size_t kCounterPointer = 2 * kWord;
  static constexpr size_t kBitmapPointer =
      kCounterPointer + (kVersion >= 11 ? 2 : 1) * sizeof(Pointer);
  static constexpr size_t kFunction =
      kBitmapPointer + (kVersion >= 9 ? sizeof(Pointer) : 0);
  static constexpr size_t kCounterCount = kFunction + 2 * sizeof(Pointer);
  static constexpr size_t kSites = kCounterCount + 4;
  static constexpr size_t kBitmapSize = kSites + (kVersion >= 10 ? 8 : 4);
  static constexpr size_t kEnd = kBitmapSize + (kVersion >= 9 ? 4 : 0);
  static constexpr size_t kSize = kEnd + PaddingAfter(kEnd);
};

template <typename Pointer, bool kSwap, int kVersion>
void DecodeRecords(const RawHeader& header, const char* bytes, uint64_t first,
                   absl::Span<RawRecord> records, uint64_t* addresses) {
  using At = Offsets<Pointer, kVersion>;
  // From version 8 on, a pointer is relative to its record.
  constexpr Pointer kStep = kVersion >= 8 ? At::kSize : 0;
  Pointer counter_base = header.counter_delta - first * kStep;
  Pointer bitmap_base = header.bitmap_delta - first * kStep;
  const auto offset = [&](size_t field, Pointer base) {
    return static_cast<uint32_t>(std::min<Pointer>(
        Load<Pointer>(bytes + field, kSwap) - base, UINT32_MAX));
  };
  for (RawRecord& record : records) {
    record.name_hash = Load(bytes, kSwap);
    record.hash = Load(bytes + kWord, kSwap);
    record.counter_offset = offset(At::kCounterPointer, counter_base);
    record.counters = Load<uint32_t>(bytes + At::kCounterCount, kSwap);
    const uint32_t bitmap_bytes =
        kVersion >= 9 ? Load<uint32_t>(bytes + At::kBitmapSize, kSwap) : 0;
    record.bitmap_offset =
        bitmap_bytes == 0 ? 0 : offset(At::kBitmapPointer, bitmap_base);
    record.bitmap_bytes = bitmap_bytes;
    record.sites = {Load<uint16_t>(bytes + At::kSites, kSwap),
                    Load<uint16_t>(bytes + At::kSites + 2, kSwap),
                    kVersion >= 10
                        ? Load<uint16_t>(bytes + At::kSites + 4, kSwap)
                        : uint16_t{0}};
    *addresses++ = Load<Pointer>(bytes + At::kFunction, kSwap);
    bytes += At::kSize;
    counter_base -= kStep;
    bitmap_base -= kStep;
  }
}

template <typename Pointer, bool kSwap, int... kVersions>
constexpr std::array<RecordCodec, sizeof...(kVersions)> kCodecsOf = {
    {{Offsets<Pointer, kVersions>::kSize,
      DecodeRecords<Pointer, kSwap, kVersions>}...}};

template <typename Pointer, bool kSwap>
constexpr auto kCodecs = kCodecsOf<Pointer, kSwap, 7, 8, 9, 10, 11>;

}  // namespace

RecordCodec CodecFor(const RawHeader& header) {
  const auto& codecs =
      header.pointer_size == kWord
          ? (header.swap ? kCodecs<uint64_t, true> : kCodecs<uint64_t, false>)
          : (header.swap ? kCodecs<uint32_t, true> : kCodecs<uint32_t, false>);
  return codecs[header.version - kOldestRawVersion];
}

}  // namespace afdo::instr
