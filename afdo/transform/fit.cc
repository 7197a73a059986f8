#include "afdo/transform/fit.h"

#include "afdo/base/status_macros.h"
#include "afdo/merge/remap.h"

namespace afdo {
namespace {

absl::Status Rename(std::vector<FitPlan::Renaming>& renamings, Profile& profile,
                    int jobs) {
  if (renamings.empty()) return absl::OkStatus();
  std::vector<SymbolId> map = IdentityMap(profile.symbols);
  std::vector<SymbolId> inlined_map = map;
  std::vector<Name> names(renamings.size());
  for (size_t i = 0; i < names.size(); ++i) names[i] = renamings[i].to;
  std::vector<SymbolId> ids(names.size());
  profile.symbols.Intern(names, ids.data());
  for (size_t i = 0; i < ids.size(); ++i) {
    (renamings[i].inlined ? inlined_map : map)[renamings[i].symbol] = ids[i];
    renamings[i].to.text = profile.symbols.name(ids[i]);
  }
  return RemapSymbols(profile, map, inlined_map, jobs);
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
      if (afflicted[i]) plan.repairs.push_back({row.hazard, i});
    }
  }
  return plan;
}

absl::Status ApplyFit(FitPlan& plan, Profile& profile, int jobs) {
  if (plan.scale || !plan.repairs.empty()) {
    std::vector<uint32_t> hazards(profile.functions.size());
    for (const auto [hazard, function] : plan.repairs)
      hazards[function] |= 1U << static_cast<int>(hazard);
    AFDO_RETURN_IF_ERROR(TryForEachFunction(profile, jobs, [&](size_t i, int) {
      Function& function = profile.functions[i];
      for (const HazardFacts& row : AllHazards()) {
        if (hazards[i] >> static_cast<int>(row.hazard) & 1)
          AFDO_RETURN_IF_ERROR(row.repair(function));
      }
      if (!plan.scale) return absl::OkStatus();
      function.head_count = Scale(function.head_count, *plan.scale);
      for (Record& record : function.records)
        record.count = Scale(record.count, *plan.scale);
      return absl::OkStatus();
    }));
  }
  return Rename(plan.renamings, profile, jobs);
}

void ListAdjustments(const FitPlan& plan, const Profile& profile,
                     std::vector<Adjustment>& adjustments) {
  const SymbolTable& symbols = profile.symbols;
  const auto add = [&](Hazard hazard, SymbolId id, Name to) {
    adjustments.push_back({hazard, symbols.name(id),
                           symbols.path(symbols.file(id)), to.text,
                           symbols.path(to.scope)});
  };
  for (const FitPlan::Renaming& renaming : plan.renamings) {
    if (renaming.hazard) add(*renaming.hazard, renaming.symbol, renaming.to);
  }
  for (const auto [hazard, function] : plan.repairs)
    add(hazard, profile.functions[function].symbol(), {});
  if (plan.scale) adjustments.push_back({Hazard::kHugeCounts});
}

}  // namespace afdo
