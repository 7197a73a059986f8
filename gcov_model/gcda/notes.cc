#include "gcov_model/gcda/notes.h"

namespace afdo {
namespace {

// CRC-32 with the high bit first, and no inversions.
uint32_t AddToCrc(uint32_t crc, uint32_t value, int bits) {
  constexpr uint32_t kPolynomial = 0x04c11db7;
  crc ^= value << (32 - bits);
  while (bits-- > 0) crc = crc << 1 ^ (crc >> 31) * kPolynomial;
  return crc;
}

}  // namespace

bool FunctionNotes::IsPublic() const {
  uint32_t crc = 0;
  for (const unsigned char letter : name) crc = AddToCrc(crc, letter, 8);
  return !name.empty() && ident == (AddToCrc(crc, 0, 8) & 0x7fffffff);
}

ObjectNotes NotesOf(const GcdaFile& file) {
  ObjectNotes notes = {file.header};
  notes.functions.reserve(file.functions.size());
  for (const GcdaFunction& function : file.functions) {
    notes.functions.push_back({function.placeholder, function.ident,
                               function.lineno_checksum, function.cfg_checksum,
                               file.ArcsOf(function)});
  }
  return notes;
}

uint32_t ChecksumOf(const std::vector<FunctionNotes>& functions) {
  uint32_t crc = 0;
  for (const FunctionNotes& function : functions) {
    for (const uint32_t word :
         {function.ident, function.lineno_checksum, function.cfg_checksum}) {
      crc = AddToCrc(crc, word, 32);
    }
  }
  return crc;
}

}  // namespace afdo
