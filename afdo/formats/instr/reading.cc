#include "afdo/formats/instr/reading.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "afdo/base/status_macros.h"

namespace afdo::instr {

absl::StatusOr<uint64_t> ReadWord(Input& input, bool swap, const char* what) {
  AFDO_ASSIGN_OR_RETURN(const absl::string_view bytes,
                        ReadBytes(input, kWord, what));
  return Load(bytes.data(), swap);
}

absl::Status SkipBytes(Input& input, uint64_t size, const char* what) {
  return ReadEntries(input, size, 1, SIZE_MAX, what,
                     [](const char*, uint64_t, size_t) {});
}

absl::Status RefuseCorrelated(const Input& input, uint64_t offset) {
  return input.Error(
      offset,
      "this is a correlated profile, whose records are in the program or its "
      "debug information, and that is not supported; index it with "
      "llvm-profdata merge --binary-file or --debug-info first");
}

absl::StatusOr<VersionWord> ReadVersion(Input& input, bool swap,
                                        const char* format, int oldest,
                                        int newest) {
  const uint64_t offset = input.offset();
  AFDO_ASSIGN_OR_RETURN(const uint64_t word,
                        ReadWord(input, swap, "the header"));
  const int64_t version = word & UINT32_MAX;
  const uint64_t flags = word - version;
  if (version < oldest || version > newest) {
    return input.Error(offset, absl::StrCat(format, " version ", version,
                                            " is not supported; we read ",
                                            oldest, " to ", newest));
  }
  if (const uint64_t unknown = flags % kLoopEntries)
    return input.Error(offset, absl::StrFormat("unknown flags %#x", unknown));
  if ((flags & kMemProf) != 0)
    return input.Error(offset, "this has MemProf data, which is not supported");
  if ((flags & kCorrelated) != 0) return RefuseCorrelated(input, offset);
  return VersionWord{static_cast<int>(version), flags};
}

absl::Status ReadBinaryIds(const Reading& reading, uint64_t size, bool swap) {
  constexpr uint64_t kLongestId = 1 << 16;
  constexpr char kWhat[] = "the binary ids";
  Input& input = reading.input;
  while (size != 0) {
    const uint64_t offset = input.offset();
    AFDO_ASSIGN_OR_RETURN(const uint64_t length, ReadWord(input, swap, kWhat));
    if (length == 0 || length > kLongestId || kWord + length > size)
      return input.Error(offset, "a binary id has an impossible length");
    const uint64_t padded =
        std::min(length + PaddingAfter(length), size - kWord);
    AFDO_ASSIGN_OR_RETURN(const absl::string_view id,
                          ReadBytes(input, padded, kWhat));
    reading.facts.binary_ids.emplace_back(id.data(), length);
    size -= kWord + padded;
  }
  return absl::OkStatus();
}

}  // namespace afdo::instr
