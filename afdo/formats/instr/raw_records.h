#ifndef AFDO_FORMATS_INSTR_RAW_RECORDS_H_
#define AFDO_FORMATS_INSTR_RAW_RECORDS_H_

#include <cstdint>

#include "absl/types/span.h"
#include "afdo/formats/instr/raw_program.h"

namespace afdo::instr {

// How one version and target lay out the records of a raw profile.
struct RecordCodec {
  size_t size;
  // Decodes the records from index `first` on, and their functions' addresses.
  void (*decode)(const RawHeader& header, const char* bytes, uint64_t first,
                 absl::Span<RawRecord> records, uint64_t* addresses);
};

RecordCodec CodecFor(const RawHeader& header);

}  // namespace afdo::instr

#endif  // AFDO_FORMATS_INSTR_RAW_RECORDS_H_
