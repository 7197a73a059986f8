#ifndef AFDO_BINARY_DWARF_READER_H_
#define AFDO_BINARY_DWARF_READER_H_

#include <elfutils/libdw.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/container/node_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "afdo/binary/line_table.h"
#include "afdo/binary/program.h"

namespace afdo {

struct AddressRange {
  bool Contains(uint64_t address) const {
    return address - begin < end - begin;
  }

  uint64_t begin;
  uint64_t end;
};

// The machine code of one function, with the cold parts that were split off.
struct Routine {
  uint64_t entry = 0;
  absl::InlinedVector<AddressRange, 1> ranges;  // By address.
  uint32_t unit = 0;
  uint64_t offset = 0;  // Of its DWARF entry.
};

struct SourceFunction {
  std::string name;  // As the compiler looks it up.
  absl::string_view path;
  uint32_t line = 0;  // 0 if it is not known.
};

// A routine's own body, and those that are inlined into it.
struct Scopes {
  struct Scope {
    const SourceFunction* function;
    uint32_t caller;
    uint32_t call_line;
    uint32_t call_discriminator;
  };

  std::vector<Scope> scopes;  // Each comes after its caller.
  // The code of the inlined ones. A later range overrides an earlier one.
  std::vector<std::pair<AddressRange, uint32_t>> ranges;
};

// A program's DWARF, through libdw, which serves one thread. A unit is known by
// its offset.
class DwarfReader {
 public:
  static absl::StatusOr<std::unique_ptr<DwarfReader>> Open(
      const Program& program);

  absl::Status ForEachUnit(
      absl::FunctionRef<void(uint64_t unit, absl::Span<const AddressRange>)>
          visit);

  // Fails if the unit is in a .dwo file that is missing.
  absl::StatusOr<absl::string_view> ProducerOf(uint64_t unit);
  // With `nested`, also those inside functions and classes.
  std::vector<Routine> RoutinesOf(uint64_t unit, bool nested);
  std::optional<std::vector<LineRow>> LinesOf(uint64_t unit);

  const SourceFunction& SourceOf(uint64_t unit, const Routine& routine);
  void ReadScopes(uint64_t unit, const Routine& routine, Scopes& scopes);

 private:
  struct UnitEntries {
    Dwarf_Die skeleton;  // It has the line table.
    Dwarf_Die content;   // The same, unless it was split off.
  };

  explicit DwarfReader(const Program& program) : program_(program) {}

  UnitEntries EntriesOf(uint64_t unit);
  Dwarf_Die EntryOf(uint64_t unit, const Routine& routine);
  const LineSections& SectionsOf(Dwarf_Die& unit);
  absl::string_view PathOf(Dwarf_Die& function);
  const SourceFunction& Describe(Dwarf_Die& function,
                                 std::optional<uint64_t> entry);

  const Program& program_;
  std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_{nullptr, dwarf_end};
  absl::node_hash_map<const Dwarf*, LineSections> sections_;
  absl::node_hash_map<const Dwarf_CU*, std::vector<std::string>> paths_;
  absl::node_hash_map<const void*, SourceFunction> functions_;
};

}  // namespace afdo

#endif  // AFDO_BINARY_DWARF_READER_H_
