#include <algorithm>
#include <cstdint>

#include "absl/container/flat_hash_map.h"
#include "afdo/transform/remedies.h"
#include "gcov_model/clone_name.h"
#include "gcov_model/record_union.h"

namespace afdo {

void PlanAliases(const Profile& profile, const FitTarget& /*target*/, int jobs,
                 FitPlan& plan) {
  const SymbolTable& symbols = profile.symbols;
  std::vector<SymbolId> aliases;
  absl::flat_hash_map<absl::string_view, std::vector<SymbolId>> by_name;
  std::vector<uint8_t> is_alias(profile.functions.size());
  ForEachFunction(profile, jobs, [&](size_t i, int) {
    const absl::string_view name = symbols.name(profile.functions[i].symbol());
    is_alias[i] = AliasedName(name).size() != name.size();
  });
  for (size_t i = 0; i < is_alias.size(); ++i) {
    if (!is_alias[i]) continue;
    aliases.push_back(profile.functions[i].symbol());
    by_name[AliasedName(symbols.name(aliases.back()))];
  }
  if (aliases.empty()) return;
  for (const Function& function : profile.functions) {
    const auto found =
        by_name.find(AliasedName(symbols.name(function.symbol())));
    if (found != by_name.end()) found->second.push_back(function.symbol());
  }
  // The plain name sorts before its aliases.
  for (auto& [name, names] : by_name)
    std::ranges::sort(
        names, [&](SymbolId a, SymbolId b) { return symbols.Less(a, b); });
  for (const SymbolId alias : aliases) {
    const std::vector<SymbolId>& names =
        by_name[AliasedName(symbols.name(alias))];
    const FileId file = symbols.file(alias);
    // Of one in its own file and one in none, it is a copy of the first.
    const SymbolId original =
        *std::ranges::min_element(names, {}, [&](SymbolId id) {
          const bool elsewhere = symbols.file(id) != file;
          return std::tuple(
              elsewhere && file != kNoFile && symbols.file(id) != kNoFile,
              symbols.name(id), elsewhere);
        });
    if (symbols.name(original) != symbols.name(alias))
      plan.aliases.push_back({alias, original});
  }
}

void DropAliases(const std::vector<FitPlan::Alias>& aliases, Profile& profile) {
  std::vector<Function*> by_symbol(profile.symbols.size());
  for (Function& function : profile.functions)
    by_symbol[function.symbol()] = &function;
  std::vector<bool> dropped(by_symbol.size());
  RawVector<uint32_t> places;
  for (const auto [alias, original] : aliases) {
    Function& kept = *by_symbol[original];
    const Function& copy = *by_symbol[alias];
    RecordUnion records;
    for (const Function* one : {&std::as_const(kept), &copy})
      records.Add(
          one->records,
          [](Count count, Count& most) { most = std::max(most, count); },
          places);
    kept.records = std::move(records).Finish();
    if (!kept.extras.empty()) kept.extras.resize(kept.records.size());
    kept.head_count = std::max(kept.head_count, copy.head_count);
    kept.timestamp = SmallestNonZero(kept.timestamp, copy.timestamp);
    dropped[alias] = true;
  }
  std::erase_if(profile.functions, [&](const Function& function) {
    return dropped[function.symbol()];
  });
}

}  // namespace afdo
