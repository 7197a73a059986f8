#ifndef AFDO_BINARY_DEBUG_INFO_H_
#define AFDO_BINARY_DEBUG_INFO_H_

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "afdo/binary/dwarf_reader.h"
#include "afdo/binary/line_table.h"
#include "afdo/binary/producer.h"
#include "afdo/binary/program.h"

namespace afdo {

// Answers questions about a program's addresses, and reads only the units that
// they are in. Threads may ask together, each with its own `worker` below
// `jobs`. The answers last as long as it does.
class DebugInfo {
 public:
  static absl::StatusOr<std::unique_ptr<DebugInfo>> Open(const Program& program,
                                                         int jobs);

  const Program& program() const { return program_; }

  // Null if no compiler describes the code there.
  const Routine* RoutineAt(uint64_t address, int worker);

  Producer ProducerOf(const Routine& routine) const {
    return *units_[routine.unit].producer;
  }
  // The function that it is, or is a clone of.
  const SourceFunction& SourceOf(const Routine& routine, int worker);
  // See DwarfReader.
  void ReadScopes(const Routine& routine, int worker, Scopes& scopes);
  // Those of its whole unit.
  absl::Span<const LineRow> LinesOf(const Routine& routine, int worker);

  // Reads them unless another thread has begun to, so that none waits later.
  void ReadLinesAhead(const Routine& routine, int worker);

  // Why some answers were missing, once all threads are done.
  absl::Status status() const;

 private:
  // Code that belongs to one of several things.
  struct Piece : AddressRange {
    uint32_t owner;
  };
  struct Index {
    std::once_flag once;
    std::vector<Routine> routines;
    std::vector<Piece> pieces;
  };
  struct Unit {
    uint64_t offset = 0;
    std::optional<Producer> producer;
    absl::Status status;
    // Few functions are inside others, and it takes long to look.
    Index outer;
    Index nested;
    std::atomic_flag lines_begun;
    std::once_flag lines_once;
    std::optional<std::vector<LineRow>> lines = std::vector<LineRow>();
  };

  explicit DebugInfo(const Program& program) : program_(program) {}

  static void Sort(std::vector<Piece>& pieces);
  static const Piece* Find(const std::vector<Piece>& pieces, uint64_t address);
  void AddPieces(absl::Span<const AddressRange> ranges, uint32_t owner,
                 std::vector<Piece>& pieces) const;
  void Fill(uint32_t unit, bool nested, int worker, Index& index);

  const Program& program_;
  std::vector<std::unique_ptr<DwarfReader>> readers_;
  std::deque<Unit> units_;
  std::vector<Piece> pieces_;
};

}  // namespace afdo

#endif  // AFDO_BINARY_DEBUG_INFO_H_
