#include "afdo/formats/instr/raw_targets.h"

#include <algorithm>
#include <bitset>
#include <functional>

#include "absl/container/flat_hash_map.h"

namespace afdo::instr {

void NameCallTargets(absl::Span<const RawRecord> records,
                     absl::Span<const uint64_t> addresses,
                     absl::Span<Cell> cells) {
  // Few functions are targets, and a bit rules out the others more cheaply than
  // a search of the map.
  constexpr size_t kBits = 1 << 17;
  const auto bit_of = [](uint64_t address) { return (address >> 4) % kBits; };
  std::bitset<kBits> may_be_target;
  absl::flat_hash_map<uint64_t, uint64_t> names;
  for (const Cell& cell : cells) {
    if (cell.part != kCalls || cell.value == 0) continue;
    names.emplace(cell.value, 0);
    may_be_target[bit_of(cell.value)] = true;
  }
  if (names.empty()) return;
  for (size_t i = 0; i < addresses.size(); ++i) {
    if (!may_be_target[bit_of(addresses[i])]) continue;
    if (const auto name = names.find(addresses[i]); name != names.end())
      name->second = SmallestNonZero(name->second, records[i].name_hash);
  }
  for (Cell& cell : cells) {
    if (cell.part == kCalls) cell.value = names[cell.value];
  }
}

void NameVtables(absl::Span<RawVtable> vtables, absl::Span<Cell> cells) {
  // Downwards by address, and then upwards by hash.
  std::ranges::sort(vtables, [](const RawVtable& a, const RawVtable& b) {
    return a.address != b.address ? a.address > b.address : a < b;
  });
  for (Cell& cell : cells) {
    if (cell.part != kVtables) continue;
    const auto below = std::ranges::lower_bound(
        vtables, cell.value, std::greater(), &RawVtable::address);
    const bool is_inside =
        below != vtables.end() && cell.value - below->address < below->size;
    cell.value = is_inside ? below->name_hash : 0;
  }
}

}  // namespace afdo::instr
