#ifndef AFDO_FORMATS_INSTR_RAW_TARGETS_H_
#define AFDO_FORMATS_INSTR_RAW_TARGETS_H_

#include <cstdint>

#include "absl/types/span.h"
#include "afdo/formats/instr/raw_program.h"

// A raw profile's values are addresses in that run. These replace them by the
// hashes of names, or by 0 for what was not instrumented. Where the linker has
// folded several things into one, the smallest hash is taken.

namespace afdo::instr {

// `addresses` are those of the functions of `records`.
void NameCallTargets(absl::Span<const RawRecord> records,
                     absl::Span<const uint64_t> addresses,
                     absl::Span<Cell> cells);

struct RawVtable {
  auto operator<=>(const RawVtable&) const = default;

  uint64_t address;
  uint64_t name_hash;
  uint32_t size;
};

// Reorders `vtables`.
void NameVtables(absl::Span<RawVtable> vtables, absl::Span<Cell> cells);

}  // namespace afdo::instr

#endif  // AFDO_FORMATS_INSTR_RAW_TARGETS_H_
