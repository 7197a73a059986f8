#ifndef AFDO_IO_BYTE_CURSOR_H_
#define AFDO_IO_BYTE_CURSOR_H_

#include <cstdint>
#include <cstring>

#include "absl/strings/string_view.h"

namespace afdo {

// Reads fields in the host's byte order from memory. Past the end it gives
// zeros, so a run of reads needs one look at ok().
class ByteCursor {
 public:
  explicit ByteCursor(absl::string_view bytes) : rest_(bytes) {}

  bool ok() const { return ok_; }
  absl::string_view rest() const { return rest_; }

  absl::string_view Bytes(uint64_t count, size_t size_of_each = 1) {
    if (count > rest_.size() / size_of_each) {
      ok_ = false;
      return rest_ = {};
    }
    const absl::string_view bytes(rest_.data(), count * size_of_each);
    rest_.remove_prefix(bytes.size());
    return bytes;
  }

  template <typename Field>
  Field Read() {
    Field field = {};
    if (const absl::string_view bytes = Bytes(sizeof field); !bytes.empty())
      std::memcpy(&field, bytes.data(), sizeof field);
    return field;
  }
  uint8_t U8() { return Read<uint8_t>(); }
  uint16_t U16() { return Read<uint16_t>(); }
  uint32_t U32() { return Read<uint32_t>(); }
  uint64_t U64() { return Read<uint64_t>(); }

  // Up to a NUL, which is passed.
  absl::string_view Text() {
    const absl::string_view text = Bytes(rest_.find('\0'));
    Bytes(1);
    return text;
  }

 private:
  absl::string_view rest_;
  bool ok_ = true;
};

}  // namespace afdo

#endif  // AFDO_IO_BYTE_CURSOR_H_
