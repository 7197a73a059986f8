#ifndef AFDO_FORMATS_LLVM_VARINT_H_
#define AFDO_FORMATS_LLVM_VARINT_H_

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>

#include "absl/base/optimization.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "afdo/io/words.h"
#include "gcov_model/function.h"

// LLVM's binary formats are made of ULEB128 numbers.

namespace afdo::llvm {

inline constexpr size_t kMaxVarintSize = 10;

inline char* PutVarint(char* at, uint64_t number) {
  for (; number >= 0x80; number >>= 7) *at++ = static_cast<char>(number | 0x80);
  *at++ = static_cast<char>(number);
  return at;
}

inline void AppendVarints(std::string& out,
                          std::initializer_list<uint64_t> numbers) {
  for (const uint64_t number : numbers) {
    char bytes[kMaxVarintSize];
    out.append(bytes, PutVarint(bytes, number) - bytes);
  }
}

inline void AppendFixed64(std::string& out, uint64_t number) {
  out.resize(out.size() + 8);
  StoreU64(&out[out.size() - 8], number, std::endian::little);
}

// A checked cursor over bytes in memory. The first fault sticks and ends the
// bytes, so reads give zeros after it. All is inline, so that a local copy
// stays in registers.
class Cursor {
 public:
  static constexpr char kEnded[] = "the data ends too soon";

  explicit Cursor(absl::string_view bytes)
      : at_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  bool ok() const { return fault_ == nullptr; }
  const char* fault() const { return fault_; }
  // Where the cursor is, or where it was at the fault.
  const char* place() const { return at_; }
  size_t remaining() const { return end_ - at_; }

  void Fail(const char* cause) {
    if (ok()) fault_ = cause;
    end_ = at_;
  }

  [[gnu::always_inline]] uint64_t Number() {
    if (ABSL_PREDICT_TRUE(at_ != end_ && (*at_ & 0x80) == 0)) return *at_++;
    uint64_t number = 0;
    for (int shift = 0; at_ != end_; shift += 7) {
      const uint8_t byte = *at_++;
      if (ABSL_PREDICT_FALSE(shift == 63 && byte > 1)) {
        Fail("a number has more than 64 bits");
        return 0;
      }
      number |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return number;
    }
    Fail(kEnded);
    return 0;
  }

  [[gnu::always_inline]] uint64_t NumberBelow(uint64_t limit,
                                              const char* cause) {
    const uint64_t number = Number();
    if (ABSL_PREDICT_TRUE(number < limit)) return number;
    Fail(cause);
    return 0;
  }

  [[gnu::always_inline]] uint32_t Number32() {
    return NumberBelow(uint64_t{1} << 32, "a number has more than 32 bits");
  }

  // A number of entries, each of which takes a byte or more.
  [[gnu::always_inline]] size_t EntryCount() {
    return NumberBelow(remaining(), kEnded);
  }

  // The entry of `table` that the next number is the index of.
  template <typename T>
  [[gnu::always_inline]] T Entry(absl::Span<const T> table) {
    const uint64_t index = Number();
    if (ABSL_PREDICT_TRUE(index < table.size())) return table[index];
    Fail("a name index is out of range");
    return {};
  }

  [[gnu::always_inline]] Location CallLocation() {
    const uint32_t line = Number32();
    return MakeLocation(line, Number32());
  }

  uint64_t Fixed64() {
    if (remaining() < 8) {
      Fail(kEnded);
      return 0;
    }
    at_ += 8;
    return LoadU64(at_ - 8, std::endian::little);
  }

  // Up to a NUL.
  absl::string_view String() {
    const absl::string_view rest(at_, remaining());
    const size_t size = rest.find('\0');
    if (size == absl::string_view::npos) {
      Fail(kEnded);
      return {};
    }
    at_ += size + 1;
    return rest.substr(0, size);
  }

 private:
  const char* at_;
  const char* end_;
  const char* fault_ = nullptr;
};

}  // namespace afdo::llvm

#endif  // AFDO_FORMATS_LLVM_VARINT_H_
