#include "afdo/merge/remap.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "afdo/base/status_macros.h"
#include "afdo/merge/profile_sum.h"
#include "afdo/merge/sampled_sum.h"
#include "gcov_model/record_union.h"

namespace afdo {
namespace {

void ReplaceSymbols(Function& function, const SymbolId* map,
                    const SymbolId* inlined_map) {
  const std::array<const SymbolId*, kRecordKinds> by_kind = {map, map,
                                                             inlined_map, map};
  function.records[0].MapSymbol(map);
  for (Record& record : absl::MakeSpan(function.records).subspan(1)) {
    record.MapSymbol(by_kind[std::to_underlying(record.kind())]);
  }
}

// Marks the symbols that several map to. Returns whether anything changes.
bool MarkJoins(absl::Span<const SymbolId> map, std::vector<uint8_t>& joined) {
  std::vector<bool> taken(joined.size());
  bool changes = false;
  for (SymbolId id = 0; id < map.size(); ++id) {
    joined[map[id]] |= taken[map[id]];
    taken[map[id]] = true;
    changes |= map[id] != id;
  }
  return changes;
}

// Whether two records may have become one. It takes siblings with the same
// location and the same joined symbol, which is rare, so a filter saves most
// functions a second merge.
bool MayHaveDuplicates(const Function& function,
                       const std::vector<uint8_t>& joined,
                       RawVector<uint64_t>& keys) {
  keys.resize(function.records.size());
  uint64_t* next = keys.data();
  for (const Record& record : function.records) {
    *next = HashOfRecord(record.parent, record);
    next += joined[record.symbol()] & !record.is_position();
  }
  const size_t count = next - keys.data();
  if (count < 2) return false;
  const size_t slots = 4 * count;
  keys.resize(count + slots);
  std::fill(keys.begin() + count, keys.end(), 0);
  for (size_t i = 0; i < count; ++i) {
    const uint64_t key = keys[i] | 1;
    size_t slot = WideCount{key} * slots >> 64;
    for (; keys[count + slot] != 0; slot = slot + 1 == slots ? 0 : slot + 1) {
      if (keys[count + slot] == key) return true;
    }
    keys[count + slot] = key;
  }
  return false;
}

}  // namespace

std::vector<SymbolId> IdentityMap(const SymbolTable& symbols) {
  std::vector<SymbolId> map(symbols.size());
  std::ranges::iota(map, 0);
  return map;
}

absl::Status RemapSymbols(Profile& profile, absl::Span<const SymbolId> map,
                          int jobs) {
  return RemapSymbols(profile, map, map, jobs);
}

absl::Status RemapSymbols(Profile& profile, absl::Span<const SymbolId> map,
                          absl::Span<const SymbolId> inlined_map, int jobs) {
  std::vector<uint8_t> joined(profile.symbols.size());
  const bool changes = MarkJoins(map, joined);
  if (!MarkJoins(inlined_map, joined) && !changes) return absl::OkStatus();
  std::vector<RawVector<uint64_t>> keys(jobs);
  AFDO_RETURN_IF_ERROR(
      TryForEachFunction(profile, jobs, [&](size_t index, int worker) {
        Function& function = profile.functions[index];
        ReplaceSymbols(function, map.data(), inlined_map.data());
        return MayHaveDuplicates(function, joined, keys[worker])
                   ? JoinDuplicateRecords(function)
                   : absl::OkStatus();
      }));
  return JoinDuplicateFunctions(profile, jobs);
}

absl::Status RemapFiles(Profile& profile, absl::Span<const FileId> map,
                        int jobs) {
  SymbolTable& symbols = profile.symbols;
  std::vector<Name> names(symbols.size());
  for (SymbolId id = 0; id < names.size(); ++id)
    names[id] = {symbols.name(id), map[symbols.file(id)]};
  std::vector<SymbolId> ids(names.size());
  symbols.Intern(names, ids.data());
  return RemapSymbols(profile, ids, jobs);
}

void MoveToTable(Profile& profile, SymbolTable& symbols, int jobs,
                 absl::Span<const SymbolId> then) {
  std::vector<SymbolId> map = symbols.Import(profile.symbols);
  for (SymbolId& id : map) id = id < then.size() ? then[id] : id;
  ForEachFunction(profile, jobs, [&](size_t index, int) {
    ReplaceSymbols(profile.functions[index], map.data(), map.data());
  });
}

absl::Status DropFiles(Profile& profile, int jobs) {
  const std::vector<FileId> none(profile.symbols.file_count(), kNoFile);
  return none.size() == 1 ? absl::OkStatus() : RemapFiles(profile, none, jobs);
}

absl::Status JoinDuplicateRecords(Function& function) {
  FunctionSum sum;
  AFDO_RETURN_IF_ERROR(sum.Add(function, Weight()));
  function = std::move(sum).Finish();
  return absl::OkStatus();
}

absl::Status JoinDuplicateFunctions(Profile& profile, int jobs) {
  std::vector<uint32_t> copies(profile.symbols.size());
  for (const Function& function : profile.functions)
    ++copies[function.symbol()];
  if (std::ranges::all_of(copies, [](uint32_t count) { return count <= 1; })) {
    return absl::OkStatus();
  }
  ProfileSum sum(profile.symbols);
  AFDO_RETURN_IF_ERROR(
      TryForEachFunction(profile, jobs, [&](size_t index, int) {
        Function& function = profile.functions[index];
        if (copies[function.symbol()] == 1) return absl::OkStatus();
        return sum.Add(std::exchange(function, {}), Weight());
      }));
  std::erase_if(profile.functions, [](const Function& function) {
    return function.records.empty();
  });
  std::ranges::move(std::move(sum).Finish(),
                    std::back_inserter(profile.functions));
  return absl::OkStatus();
}

absl::Status AddProfile(const Profile& from, Weight weight, Profile& into,
                        int jobs) {
  if (weight.is_zero()) return absl::OkStatus();
  SampledSum sum(into, 1, {.keep_roundings = true}, jobs);
  AFDO_RETURN_IF_ERROR(sum.Add(0, "the added profile", from, weight));
  return std::move(sum).Finish().status();
}

}  // namespace afdo
