#ifndef AFDO_FORMATS_LLVM_BINARY_BODIES_H_
#define AFDO_FORMATS_LLVM_BINARY_BODIES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "afdo/base/raw_vector.h"
#include "afdo/formats/llvm/varint.h"
#include "gcov_model/function.h"

// A function's tree of bodies in the binary encodings, from after the index of
// its own name. The metadata section repeats the tree, with each body's
// checksum and attributes in place of its counts.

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
  explicit BodyDecoder(absl::Span<const SymbolId> names) : names_(names) {}

  void ReadCounts(Cursor& cursor, Function& function);

  // Inlined bodies are repeated, without counts, for the merge to join.
  void ReadMetadata(Cursor& cursor, MetadataFields fields, Function& function);

 private:
  // A body that has callsites still to be read.
  struct OpenBody {
    uint32_t index;
    uint32_t callsites;
  };

  template <typename ReadContents>
  void ReadTree(Cursor& cursor, bool nested, Function& function,
                ReadContents read_contents);

  absl::Span<const SymbolId> names_;
  std::vector<OpenBody> open_;
};

// Takes functions in canonical order, and appends to `out`.
class alignas(64) BodyEncoder {
 public:
  // `indices` has the index in the file for each symbol.
  explicit BodyEncoder(absl::Span<const uint32_t> indices)
      : indices_(indices) {}

  void PutCounts(const Function& function, std::string& out);
  void PutMetadata(const Function& function, MetadataFields fields,
                   std::string& out);

 private:
  struct Children {
    uint32_t leaves;  // Positions of a body, or targets of a position.
    uint32_t bodies;
  };

  void CountChildren(const Function& function);

  absl::Span<const uint32_t> indices_;
  RawVector<Children> children_;
  RawVector<char> bytes_;
};

}  // namespace afdo::llvm

#endif  // AFDO_FORMATS_LLVM_BINARY_BODIES_H_
