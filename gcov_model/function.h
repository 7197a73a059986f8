#ifndef GCOV_MODEL_FUNCTION_H_
#define GCOV_MODEL_FUNCTION_H_

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "afdo/base/raw_vector.h"
#include "gcov_model/count.h"
#include "gcov_model/symbol_table.h"

namespace afdo {

// A line offset from the function's start, above a discriminator, so that
// locations order as numbers.
using Location = uint64_t;

constexpr Location MakeLocation(uint32_t line, uint32_t discriminator) {
  return uint64_t{line} << 32 | discriminator;
}
constexpr uint32_t LineOf(Location location) { return location >> 32; }
constexpr uint32_t DiscriminatorOf(Location location) {
  return static_cast<uint32_t>(location);
}

enum class RecordKind : uint32_t {
  kPosition,  // Samples at a location. Its parent is a body.
  kTarget,    // Calls to a symbol. Its parent is a position.
  kBody,      // The function, or a callee inlined at a location of its parent.
  kVtable,    // Objects of one type that a location of its parent, a body, saw.
};
inline constexpr size_t kRecordKinds = 4;

// One node of a function's tree. All but the count is its identity.
struct Record {
  static constexpr int kSymbolBits = 30;

  static constexpr uint32_t Label(RecordKind kind, SymbolId symbol) {
    return static_cast<uint32_t>(kind) << kSymbolBits | symbol;
  }
  static constexpr Record Position(uint32_t body, Location at, Count count) {
    return {at, count, body, Label(RecordKind::kPosition, 0)};
  }
  static constexpr Record Target(uint32_t position, SymbolId callee,
                                 Count count) {
    return {0, count, position, Label(RecordKind::kTarget, callee)};
  }
  static constexpr Record Body(uint32_t caller, Location at, SymbolId callee,
                               Count total = 0) {
    return {at, total, caller, Label(RecordKind::kBody, callee)};
  }
  static constexpr Record Vtable(uint32_t body, Location at, SymbolId table,
                                 Count count) {
    return {at, count, body, Label(RecordKind::kVtable, table)};
  }

  RecordKind kind() const {
    return static_cast<RecordKind>(label >> kSymbolBits);
  }
  bool is_position() const { return label == 0; }
  bool is_target() const { return kind() == RecordKind::kTarget; }
  bool is_body() const { return kind() == RecordKind::kBody; }
  bool is_vtable() const { return kind() == RecordKind::kVtable; }

  // Positions have no symbol.
  SymbolId symbol() const { return label & ((1U << kSymbolBits) - 1); }
  void set_symbol(SymbolId id) { label = Label(kind(), id); }
  // Replaces the symbol, if there is one, by its entry in `map`. It does not
  // branch, because the next record's kind is unpredictable.
  void MapSymbol(const SymbolId* map) {
    set_symbol(map[symbol()] & -uint32_t{!is_position()});
  }

  bool operator==(const Record&) const = default;

  Location location;
  // For a body: the total that LLVM stores, which is not the sum of its
  // positions. GCC stores none, and has 0.
  Count count;
  uint32_t parent;  // An index into the function's records.
  uint32_t label;   // The kind and the symbol.
};

// What only some LLVM profiles know about a body.
struct BodyExtras {
  // The attribute of an inlined body whose counts its own function has too.
  static constexpr uint32_t kDuplicate = 4;
  bool is_duplicate() const { return (attributes & kDuplicate) != 0; }
  uint64_t checksum = 0;  // Of the pseudo-probe graph; 0 is unknown.
  uint32_t attributes = 0;

  bool operator==(const BodyExtras&) const = default;
};

// What rounding did to a weighted count, so that a later sum can undo it.
struct Rounding {
  uint64_t remainder = 0;  // In units of 2^-64.
  bool went_up = false;

  bool operator==(const Rounding&) const = default;
};

// The deepest inlining that is accepted.
inline constexpr uint32_t kMaxInlineDepth = 10'000;

// A top-level function with all that is inlined into it, as one flat tree.
// Record 0 is its own body, with location 0 and parent 0. Every other record
// comes after its parent, so one pass, forward or back, replaces a recursion.
struct Function {
  SymbolId symbol() const { return records[0].symbol(); }

  bool operator==(const Function&) const = default;

  Count head_count = 0;
  uint64_t timestamp = 0;  // When it first ran; 0 is unknown.
  RawVector<Record> records;
  std::vector<BodyExtras> extras;  // Empty, or one for each record.
  // Empty, or one for each record and then the head count. Only AddProfile()
  // leaves them, and whatever moves records drops them.
  std::vector<Rounding> roundings;
  // From a reader that may split functions: an earlier part had the head count,
  // and this one repeats only the bodies around its records.
  bool is_later_part = false;
};

// The sum of the position counts at every depth.
WideCount SampleCount(const Function& function);

// Whether every count of any sort is 0.
bool HasOnlyZeros(const Function& function);

// Sets `depths[i]` to the number of inlined bodies that record i is or is in.
void InlineDepths(const Function& function, std::vector<uint32_t>& depths);

// Sets `samples[i]` to the sum of the position counts at and below record i.
void SubtreeSamples(const Function& function, std::vector<Count>& samples);

// A function or an inlined body, and a place in it.
struct StackFrame {
  SymbolId symbol;
  Location location;
};

// Sets `stack` to the bodies around a position, innermost first. If there are
// more than `most`, returns false, and the last frame is the top-level function
// with location 0.
bool InlineStack(const Function& function, uint32_t position, size_t most,
                 std::vector<StackFrame>& stack);

// Removes each record after the first for which `remove(index)` holds, with
// all below it. Order is kept, and stored totals shrink by what was removed.
void RemoveRecords(Function& function,
                   absl::FunctionRef<bool(uint32_t index)> remove);

// Estimates how often each body was entered, as the count of its first line
// that ran. The result is by record index.
std::vector<Count> EstimateEntryCounts(const Function& function);

}  // namespace afdo

#endif  // GCOV_MODEL_FUNCTION_H_
