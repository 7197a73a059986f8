#include "afdo/binary/debug_info.h"

#include <algorithm>
#include <tuple>

#include "afdo/base/status_macros.h"

namespace afdo {

absl::StatusOr<std::unique_ptr<DebugInfo>> DebugInfo::Open(
    const Program& program, int jobs) {
  std::unique_ptr<DebugInfo> info(new DebugInfo(program));
  for (int i = 0; i < jobs; ++i) {
    AFDO_ASSIGN_OR_RETURN(info->readers_.emplace_back(),
                          DwarfReader::Open(program));
  }
  AFDO_RETURN_IF_ERROR(info->readers_[0]->ForEachUnit(
      [&](uint64_t offset, absl::Span<const AddressRange> ranges) {
        info->AddPieces(ranges, info->units_.size(), info->pieces_);
        info->units_.emplace_back().offset = offset;
      }));
  Sort(info->pieces_);
  return info;
}

void DebugInfo::AddPieces(absl::Span<const AddressRange> ranges, uint32_t owner,
                          std::vector<Piece>& pieces) const {
  for (const AddressRange& range : ranges) {
    if (program_.code().IsCode(range.begin)) pieces.push_back({range, owner});
  }
}

// Where the linker has folded copies, the first one stays.
void DebugInfo::Sort(std::vector<Piece>& pieces) {
  std::ranges::sort(pieces, {}, [](const Piece& piece) {
    return std::tie(piece.begin, piece.owner, piece.end);
  });
  uint64_t covered = 0;
  std::erase_if(pieces, [&](const Piece& piece) {
    return std::exchange(covered, std::max(covered, piece.end)) >= piece.end;
  });
}

const DebugInfo::Piece* DebugInfo::Find(const std::vector<Piece>& pieces,
                                        uint64_t address) {
  const auto found = std::ranges::upper_bound(pieces, address, {}, &Piece::end);
  return found != pieces.end() && found->begin <= address ? &*found : nullptr;
}

void DebugInfo::Fill(uint32_t unit, bool nested, int worker, Index& index) {
  Unit& own = units_[unit];
  DwarfReader& reader = *readers_[worker];
  if (!nested) {
    const absl::StatusOr<absl::string_view> text =
        reader.ProducerOf(own.offset);
    own.status = text.status();
    own.producer = ParseProducer(text.value_or(""));
  }
  if (!own.producer) return;
  index.routines = reader.RoutinesOf(own.offset, nested);
  for (uint32_t i = 0; i < index.routines.size(); ++i) {
    index.routines[i].unit = unit;
    AddPieces(index.routines[i].ranges, i, index.pieces);
  }
  Sort(index.pieces);
}

const Routine* DebugInfo::RoutineAt(uint64_t address, int worker) {
  const Piece* const place = Find(pieces_, address);
  if (place == nullptr) return nullptr;
  Unit& unit = units_[place->owner];
  for (Index* index : {&unit.outer, &unit.nested}) {
    std::call_once(index->once, [&] {
      Fill(place->owner, index == &unit.nested, worker, *index);
    });
    if (const Piece* piece = Find(index->pieces, address))
      return &index->routines[piece->owner];
  }
  return nullptr;
}

const SourceFunction& DebugInfo::SourceOf(const Routine& routine, int worker) {
  return readers_[worker]->SourceOf(units_[routine.unit].offset, routine);
}

void DebugInfo::ReadScopes(const Routine& routine, int worker, Scopes& scopes) {
  readers_[worker]->ReadScopes(units_[routine.unit].offset, routine, scopes);
}

absl::Span<const LineRow> DebugInfo::LinesOf(const Routine& routine,
                                             int worker) {
  Unit& unit = units_[routine.unit];
  std::call_once(unit.lines_once,
                 [&] { unit.lines = readers_[worker]->LinesOf(unit.offset); });
  return unit.lines ? *unit.lines : absl::Span<const LineRow>();
}

void DebugInfo::ReadLinesAhead(const Routine& routine, int worker) {
  if (!units_[routine.unit].lines_begun.test_and_set())
    LinesOf(routine, worker);
}

absl::Status DebugInfo::status() const {
  for (const Unit& unit : units_) {
    AFDO_RETURN_IF_ERROR(unit.status);
    if (!unit.lines)
      return program_.debug_file().Error("a line table is damaged");
  }
  return absl::OkStatus();
}

}  // namespace afdo
