#include "afdo/merge/remap.h"

#include <algorithm>
#include <numeric>

#include "afdo/base/parallel.h"
#include "afdo/base/status_macros.h"
#include "afdo/merge/function_sum.h"
#include "afdo/merge/profile_sum.h"

namespace afdo {
namespace {

absl::Status TryForEachFunction(const Profile& profile, int jobs,
                                FallibleTask visit) {
  const std::vector<Batch> batches = SplitIntoBatches(profile);
  return TryParallelFor(batches.size(), jobs, [&](size_t batch, int worker) {
    for (size_t i = batches[batch].begin; i < batches[batch].end; ++i) {
      AFDO_RETURN_IF_ERROR(visit(i, worker));
    }
    return absl::OkStatus();
  });
}

void ReplaceSymbols(Function& function, absl::Span<const SymbolId> map) {
  for (Record& record : function.records) record.MapSymbol(map.data());
}

// Whether two records may have become one: that takes two of one parent whose
// symbols are each the image of several.
bool MayHaveDuplicates(const Function& function,
                       const std::vector<uint8_t>& sources,
                       std::vector<uint8_t>& suspects) {
  suspects.assign(function.records.size(), 0);
  bool twice = false;
  for (const Record& record : function.records) {
    const bool suspect = (sources[record.symbol()] > 1) & !record.is_position();
    twice |= suspect & (suspects[record.parent] != 0);
    suspects[record.parent] |= suspect;
  }
  return twice;
}

}  // namespace

std::vector<SymbolId> IdentityMap(const SymbolTable& symbols) {
  std::vector<SymbolId> map(symbols.size());
  std::iota(map.begin(), map.end(), 0);
  return map;
}

absl::Status RemapSymbols(Profile& profile, absl::Span<const SymbolId> map,
                          int jobs) {
  std::vector<uint8_t> sources(profile.symbols.size());
  bool changes = false;
  for (SymbolId id = 0; id < map.size(); ++id) {
    sources[map[id]] = std::min(sources[map[id]] + 1, 2);
    changes |= map[id] != id;
  }
  if (!changes) return absl::OkStatus();
  std::vector<std::vector<uint8_t>> suspects(jobs);
  AFDO_RETURN_IF_ERROR(
      TryForEachFunction(profile, jobs, [&](size_t index, int worker) {
        Function& function = profile.functions[index];
        ReplaceSymbols(function, map);
        return MayHaveDuplicates(function, sources, suspects[worker])
                   ? JoinDuplicateRecords(function)
                   : absl::OkStatus();
      }));
  return JoinDuplicateFunctions(profile, jobs);
}

absl::Status JoinDuplicateRecords(Function& function) {
  FunctionSum sum;
  FunctionSum::Scratch scratch;
  AFDO_RETURN_IF_ERROR(sum.Add(function, Weight(), scratch));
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
  std::vector<FunctionSum::Scratch> scratch(jobs);
  AFDO_RETURN_IF_ERROR(
      TryForEachFunction(profile, jobs, [&](size_t index, int worker) {
        Function& function = profile.functions[index];
        if (copies[function.symbol()] == 1) return absl::OkStatus();
        return sum.Add(std::exchange(function, {}), Weight(), scratch[worker]);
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
  const std::vector<SymbolId> map = into.symbols.Import(from.symbols);
  FunctionSum::Scratch scratch;
  for (Function function : from.functions) {
    ReplaceSymbols(function, map);
    FunctionSum weighted;
    AFDO_RETURN_IF_ERROR(weighted.Add(function, weight, scratch));
    into.functions.push_back(std::move(weighted).Finish());
  }
  return JoinDuplicateFunctions(into, jobs);
}

}  // namespace afdo
