#include "afdo/symbolize/positions.h"

#include <algorithm>
#include <ranges>
#include <tuple>

#include "afdo/symbolize/by_address.h"
#include "gcov_model/record_union.h"

namespace afdo {
namespace {

// Both compilers look a line up by the low bits of its offset.
constexpr uint32_t kLineMask = 0xffff;

// Until the largest count of each copy is known, its number is above the base.
constexpr int kCopyShift = 16;

}  // namespace

SymbolId PositionFinder::SymbolOf(const SourceFunction& function) {
  const auto [found, is_new] = ids_.try_emplace(&function);
  if (is_new) {
    found->second =
        symbols_.Intern(function.name, producer_.compiler == Compiler::kGcc
                                           ? symbols_.InternFile(function.path)
                                           : kNoFile);
  }
  return found->second;
}

Discriminator PositionFinder::Unpack(uint32_t discriminator) const {
  if (producer_.compiler == Compiler::kGcc)
    return producer_.gcc_version >= 16 ? UnpackForGcc16(discriminator)
                                       : Discriminator{discriminator & 0xffff};
  if (flow_sensitive_) return {discriminator};
  Discriminator unpacked = UnpackForClang(discriminator);
  unpacked.copy = 0;
  return unpacked;
}

Location PositionFinder::LocationOf(uint32_t scope, uint32_t line,
                                    uint32_t discriminator) const {
  const Discriminator parts = Unpack(discriminator);
  return MakeLocation((line - scopes_.scopes[scope].function->line) & kLineMask,
                      parts.base | parts.copy << kCopyShift);
}

uint32_t PositionFinder::BodyOf(uint32_t scope) {
  absl::InlinedVector<uint32_t, 16> missing;
  for (uint32_t one = scope; one != 0 && bodies_[one] == 0;
       one = scopes_.scopes[one].caller)
    missing.push_back(one);
  for (const uint32_t one : std::views::reverse(missing)) {
    const Scopes::Scope& call = scopes_.scopes[one];
    bodies_[one] = records_.size();
    records_.push_back(Record::Body(
        bodies_[call.caller],
        LocationOf(call.caller, call.call_line, call.call_discriminator),
        SymbolOf(*call.function)));
  }
  return bodies_[scope];
}

void PositionFinder::Start(const Code& code) {
  producer_ = codes_.info().ProducerOf(*code.routine);
  codes_.info().ReadScopes(*code.routine, worker_, scopes_);
  const std::vector<Instruction>& instructions = code.instructions;
  scope_of_.assign(instructions.size(), 0);
  for (const auto& [range, scope] : scopes_.ranges) {
    const absl::Span<const Instruction> inside =
        Within(instructions, range.begin, range.end, &Instruction::address);
    std::fill_n(scope_of_.begin() + (inside.data() - instructions.data()),
                inside.size(), scope);
  }
  position_of_.assign(instructions.size(), 0);
  bodies_.assign(scopes_.scopes.size(), 0);
  records_.clear();
}

void PositionFinder::AddPositions(const Code& code) {
  const absl::Span<const LineRow> rows =
      codes_.info().LinesOf(*code.routine, worker_);
  const LineRow* next = rows.begin();
  // What the instruction before had.
  std::tuple<const LineRow*, uint32_t, Count> last;
  for (uint32_t i = 0; i < code.instructions.size(); ++i) {
    const uint64_t address = code.instructions[i].address;
    constexpr ptrdiff_t kNear = 8;
    if (rows.end() - next > kNear && next[kNear].address <= address)
      next = std::ranges::upper_bound(rows, address, {}, &LineRow::address);
    while (next != rows.end() && next->address <= address) ++next;
    const uint32_t scope = scope_of_[i];
    const SourceFunction& function = *scopes_.scopes[scope].function;
    const uint32_t line = next == rows.begin() ? LineRow::kEnd : next[-1].line;
    // Clang looks up line 0 like any other.
    if (line == LineRow::kEnd || function.line == 0 ||
        (line == 0 && producer_.compiler == Compiler::kGcc))
      continue;
    if (const std::tuple own(next, scope, code.counts[i]);
        std::exchange(last, own) != own) {
      const LineRow& row = next[-1];
      const uint32_t body = BodyOf(scope);
      records_.push_back(Record::Position(
          body, LocationOf(scope, row.line, row.discriminator),
          SaturatingMultiply(code.counts[i],
                             Unpack(row.discriminator).multiplicity)));
    }
    position_of_[i] = records_.size() - 1;
    // LLVM's total counts the bytes that ran, as its inliner expects.
    if (producer_.compiler == Compiler::kLlvm) {
      Count& total = records_[records_.back().parent].count;
      total = SaturatingAdd(
          total, SaturatingMultiply(code.counts[i], code.instructions[i].size));
    }
  }
}

// A position has the largest count of its instructions. All else adds.
Function PositionFinder::Join() {
  for (const Record& record : std::views::reverse(records_)) {
    if (!record.is_body() || &record == records_.data()) continue;
    Count& total = records_[record.parent].count;
    total = SaturatingAdd(total, record.count);
  }
  RecordUnion joined;
  RawVector<uint32_t> places;
  joined.Add(records_, [](Count, Count&) {}, places);
  for (size_t i = 0; i < records_.size(); ++i) {
    const Record& record = records_[i];
    Count& count = joined.count(places[i]);
    count = record.is_position() ? std::max(count, record.count)
                                 : SaturatingAdd(count, record.count);
  }
  Function function = {.records = std::move(joined).Finish()};
  if (producer_.compiler == Compiler::kGcc) {
    for (Record& record : function.records)
      record.location &= ~MakeLocation(0, UINT32_MAX << kCopyShift);
  }
  return function;
}

std::optional<Function> PositionFinder::FunctionOf(const Code& code) {
  Start(code);
  const SourceFunction& own = *scopes_.scopes[0].function;
  if (own.name.empty() || own.line == 0) return std::nullopt;
  records_.push_back(Record::Body(0, 0, SymbolOf(own)));
  AddPositions(code);
  for (const auto& [instruction, callee, count] : code.calls) {
    const SourceFunction& target =
        codes_.info().SourceOf(*codes_[callee].routine, worker_);
    if (position_of_[instruction] != 0 && !target.name.empty())
      records_.push_back(
          Record::Target(position_of_[instruction], SymbolOf(target), count));
  }
  Function function = Join();
  function.head_count = code.head_count;
  return function;
}

}  // namespace afdo
