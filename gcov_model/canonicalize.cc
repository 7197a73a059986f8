#include "gcov_model/canonicalize.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace afdo {
namespace {

// Returns each old symbol's new id.
std::vector<SymbolId> RenumberSymbols(Profile& profile, int jobs) {
  const std::vector<uint8_t> uses = SymbolUses(profile, jobs);
  std::vector<SymbolId> order;
  profile.llvm.vtables = false;
  for (SymbolId id = 0; id < uses.size(); ++id) {
    if (uses[id] != 0) order.push_back(id);
    profile.llvm.vtables |= (uses[id] & kUsedAsVtable) != 0;
  }
  SortSymbols(profile.symbols, jobs, order);
  std::vector<SymbolId> new_symbol(uses.size());
  for (SymbolId id = 0; id < order.size(); ++id) new_symbol[order[id]] = id;
  profile.symbols.Renumber(order);
  return new_symbol;
}

void SortFunctions(Profile& profile, const std::vector<SymbolId>& new_symbol) {
  std::vector<Function*> by_symbol(profile.symbols.size());
  for (Function& function : profile.functions)
    by_symbol[new_symbol[function.symbol()]] = &function;
  std::vector<Function> sorted;
  sorted.reserve(profile.functions.size());
  for (Function* function : by_symbol) {
    if (function != nullptr) sorted.push_back(std::move(*function));
  }
  profile.functions = std::move(sorted);
}

}  // namespace

Canonicalizer::Canonicalizer(Profile& profile, int jobs)
    : profile_(profile),
      new_symbol_(RenumberSymbols(profile, jobs)),
      sorters_(jobs),
      is_sorted_(profile.functions.size()) {
  SortFunctions(profile, new_symbol_);
}

void Canonicalizer::Sort(size_t function, int worker) {
  if (is_sorted_[function]) return;
  sorters_[worker].Sort(profile_.functions[function], new_symbol_.data(),
                        sorters_.size());
  is_sorted_[function] = true;
}

void Canonicalizer::Finish() {
  if (!std::ranges::contains(is_sorted_, false)) return;
  ForEachFunction(profile_, sorters_.size(),
                  [&](size_t index, int worker) { Sort(index, worker); });
}

void Canonicalize(Profile& profile, int jobs) {
  Canonicalizer(profile, jobs).Finish();
}

absl::Span<const Record> VtablesAt(const Function& function, size_t first) {
  const auto rest = absl::MakeConstSpan(function.records).subspan(first);
  const auto* const end = std::ranges::find_if(rest, [&](const Record& record) {
    return record.parent != rest[0].parent ||
           record.location != rest[0].location;
  });
  return rest.first(end - rest.begin());
}

}  // namespace afdo
