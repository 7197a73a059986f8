#include "afdo/symbolize/code_set.h"

#include <algorithm>

#include "afdo/base/parallel.h"
#include "afdo/symbolize/by_address.h"

namespace afdo {

std::optional<uint32_t> Code::IndexOf(uint64_t address) const {
  const size_t after =
      CountBelow(instructions, address + 1, &Instruction::address);
  if (after == 0 ||
      address - instructions[after - 1].address >= instructions[after - 1].size)
    return std::nullopt;
  return after - 1;
}

std::vector<uint32_t> CodeSet::Add(absl::Span<const uint64_t> addresses) {
  constexpr size_t kBatch = 256;
  std::vector<const Routine*> routines(addresses.size());
  ParallelFor((addresses.size() + kBatch - 1) / kBatch, jobs_,
              [&](size_t batch, int worker) {
                const size_t end =
                    std::min(addresses.size(), (batch + 1) * kBatch);
                for (size_t i = batch * kBatch; i < end; ++i)
                  routines[i] = info_.RoutineAt(addresses[i], worker);
              });
  const size_t old_size = size();
  std::vector<uint32_t> indexes(addresses.size(), kNone);
  for (size_t i = 0; i < addresses.size(); ++i) {
    if (routines[i] == nullptr) continue;
    const auto [found, is_new] = by_entry_.emplace(routines[i]->entry, size());
    if (is_new) codes_.push_back({routines[i]});
    indexes[i] = found->second;
  }
  ParallelFor(size() - old_size, jobs_, [&](size_t i, int worker) {
    Decode(codes_[old_size + i], worker);
  });
  return indexes;
}

void CodeSet::Decode(Code& code, int worker) {
  info_.ReadLinesAhead(*code.routine, worker);
  const Program& program = info_.program();
  std::optional<Decoder>& decoder = decoders_[worker];
  if (!decoder) decoder.emplace(program.machine());
  uint64_t done = 0;
  for (const AddressRange& range : code.routine->ranges) {
    if (range.begin < done) continue;
    done = range.end;
    decoder->Decode(
        program.code().BytesAt(range.begin).substr(0, range.end - range.begin),
        range.begin, code.instructions);
  }
  code.instructions.shrink_to_fit();
  code.counts.resize(code.instructions.size());
}

uint32_t CodeSet::StartingAt(uint64_t entry) const {
  const auto found = by_entry_.find(entry);
  return found == by_entry_.end() ? kNone : found->second;
}

}  // namespace afdo
