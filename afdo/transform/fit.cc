#include "afdo/transform/fit.h"

#include <algorithm>
#include <array>
#include <utility>

#include "afdo/base/status_macros.h"
#include "afdo/merge/remap.h"
#include "afdo/transform/remedies.h"

namespace afdo {
namespace {

absl::Status Rename(std::vector<FitPlan::Renaming>& renamings, Profile& profile,
                    int jobs) {
  if (renamings.empty()) return absl::OkStatus();
  std::vector<Name> names(renamings.size());
  for (size_t i = 0; i < names.size(); ++i) names[i] = renamings[i].to;
  std::vector<SymbolId> ids(names.size());
  profile.symbols.Intern(names, ids.data());
  std::array<std::vector<SymbolId>, 3> maps;
  maps.fill(IdentityMap(profile.symbols));
  for (size_t i = 0; i < ids.size(); ++i) {
    maps[renamings[i].uses][renamings[i].symbol] = ids[i];
    renamings[i].to.text = profile.symbols.name(ids[i]);
  }
  for (Function& function : profile.functions)
    function.records[0].MapSymbol(maps[FitPlan::kTopLevelBody].data());
  AFDO_RETURN_IF_ERROR(RemapSymbols(profile, maps[FitPlan::kAllButInlined],
                                    maps[FitPlan::kInlined], jobs));
  return JoinDuplicateFunctions(profile, jobs);
}

}  // namespace

FitPlan PlanFit(const Profile& profile, const FitTarget& target, FitStage stage,
                int jobs) {
  FitPlan plan;
  for (const HazardFacts& row : AllHazards()) {
    if (row.stage != stage || row.applies == nullptr || !row.applies(target))
      continue;
    if (row.plan != nullptr) {
      row.plan(profile, target, jobs, plan);
      continue;
    }
    std::vector<uint8_t> afflicted(profile.functions.size());
    ForEachFunction(profile, jobs, [&](size_t i, int) {
      afflicted[i] = row.afflicts(profile.functions[i]);
    });
    for (size_t i = 0; i < afflicted.size(); ++i) {
      if (afflicted[i])
        plan.repairs.push_back({row.hazard, profile.functions[i].symbol()});
    }
  }
  return plan;
}

absl::Status ApplyFit(FitPlan& plan, Profile& profile, int jobs) {
  if (plan.scale || !plan.repairs.empty()) {
    std::vector<uint32_t> hazards(profile.symbols.size());
    for (const auto [hazard, function] : plan.repairs)
      hazards[function] |= 1U << std::to_underlying(hazard);
    AFDO_RETURN_IF_ERROR(TryForEachFunction(profile, jobs, [&](size_t i, int) {
      Function& function = profile.functions[i];
      for (const HazardFacts& row : AllHazards()) {
        if (hazards[function.symbol()] >> std::to_underlying(row.hazard) & 1)
          AFDO_RETURN_IF_ERROR(row.repair(function));
      }
      if (!plan.scale) return absl::OkStatus();
      function.head_count = Scale(function.head_count, *plan.scale);
      for (Record& record : function.records)
        record.count = Scale(record.count, *plan.scale);
      return absl::OkStatus();
    }));
  }
  if (!plan.aliases.empty()) DropAliases(plan.aliases, profile);
  return Rename(plan.renamings, profile, jobs);
}

void ListAdjustments(const FitPlan& plan, const SymbolTable& symbols,
                     std::vector<Adjustment>& adjustments) {
  const auto add = [&](Hazard hazard, SymbolId id, Name to) {
    adjustments.push_back({hazard, symbols.name(id),
                           symbols.path(symbols.file(id)), to.text,
                           symbols.path(to.scope)});
  };
  for (const auto [copy, original] : plan.aliases)
    add(Hazard::kAlias, copy, {symbols.name(original), symbols.file(original)});
  for (const FitPlan::Renaming& renaming : plan.renamings) {
    if (renaming.hazard) add(*renaming.hazard, renaming.symbol, renaming.to);
  }
  for (const auto [hazard, function] : plan.repairs) add(hazard, function, {});
  if (plan.scale) adjustments.push_back({Hazard::kHugeCounts});
}

}  // namespace afdo
