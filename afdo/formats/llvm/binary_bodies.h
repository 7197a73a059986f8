#ifndef AFDO_FORMATS_LLVM_BINARY_BODIES_H_
#define AFDO_FORMATS_LLVM_BINARY_BODIES_H_

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "afdo/base/raw_vector.h"
#include "afdo/formats/llvm/varint.h"
#include "gcov_model/function.h"

// A function's tree of bodies in the binary encodings, from after the index of
// its own name. The metadata section repeats the tree, with each body's
// checksum and attributes in place of its counts.
//
// In a file with `vtables`, each body ends, after all that is inlined into it,
// with a number of locations, and for each its virtual tables and their counts.

namespace afdo::llvm {

// What the metadata section has for each body.
struct MetadataFields {
  bool checksums = false;
  bool attributes = false;
  bool inlined_bodies = false;
};

// Each call appends to a function that has its record 0 and no other, or, for
// metadata, any records. A fault is left in the cursor.
class BodyDecoder {
 public:
  // `names` has the symbol for each index in the file.
  explicit BodyDecoder(absl::Span<const SymbolId> names, bool vtables = false)
      : names_(names), vtables_(vtables) {}

  // Returns the sum of the positions' counts, modulo 2^64.
  Count ReadCounts(Cursor& cursor, Function& function);

  // Inlined bodies are repeated, without counts, for the merge to join.
  void ReadMetadata(Cursor& cursor, MetadataFields fields, Function& function);

 private:
  // A body that has not ended, and its callsites that are still to be read.
  struct OpenBody {
    uint32_t index;
    uint32_t callsites;
  };

  template <typename ReadStart, typename ReadEnd>
  void ReadTree(Cursor& cursor, bool nested, Function& function,
                ReadStart read_start, ReadEnd read_end);

  absl::Span<const SymbolId> names_;
  bool vtables_;
  std::vector<OpenBody> open_;
};

// Takes functions in canonical order, and appends to `out`.
class alignas(64) BodyEncoder {
 public:
  // `indices` has the index in the file for each symbol.
  explicit BodyEncoder(absl::Span<const uint32_t> indices, bool vtables = false)
      : indices_(indices), vtables_(vtables) {}

  void PutCounts(const Function& function, std::string& out);
  void PutMetadata(const Function& function, MetadataFields fields,
                   std::string& out);

 private:
  struct Children {
    uint32_t leaves;  // Positions of a body, or targets of a position.
    uint32_t bodies;
  };

  void CountChildren(const Function& function);
  // Ends `body` and those around it, up to the caller of the next body. Returns
  // `at` and the record `next`, both past their virtual tables.
  std::pair<char*, size_t> PutEnds(const Function& function, uint32_t body,
                                   size_t next, char* at) const;

  absl::Span<const uint32_t> indices_;
  bool vtables_;
  RawVector<Children> children_;
  RawVector<char> bytes_;
};

}  // namespace afdo::llvm

#endif  // AFDO_FORMATS_LLVM_BINARY_BODIES_H_
