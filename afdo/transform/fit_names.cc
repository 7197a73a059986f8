#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "afdo/formats/gcov/local_names.h"
#include "afdo/transform/remedies.h"
#include "gcov_model/clone_name.h"

namespace afdo {
namespace {

// A group is the symbols with one root: a name and its clones, in
// any files. Only symbols in use count, or the result would depend on whether
// an input had been through a merge before.
class CloneFitter {
 public:
  CloneFitter(const Profile& profile, bool fold_clones, int jobs, FitPlan& plan)
      : profile_(profile),
        symbols_(profile.symbols),
        plan_(plan),
        fold_clones_(fold_clones),
        uses_(SymbolUses(profile, jobs)) {
    FindRoots(jobs);
  }

  void Plan() {
    ShareFileEntries();
    FindGroups();
    NumberRivals();
    for (SymbolId id = 0; id < symbols_.size(); ++id) {
      if (uses_[id] != 0) PlanSymbol(id);
    }
    PlanHomelessFunctions();
  }

 private:
  struct Root {
    absl::string_view text;
    size_t hash;
  };
  struct CloneGroup {
    FileId file = kNoFile;  // Any of its files.
    bool several_files = false;
  };

  FileId EntryOf(SymbolId id) const {
    return entry_of_file_[symbols_.file(id)];
  }

  // Files with one base name are represented by the least of their paths.
  void ShareFileEntries() {
    std::vector<bool> used(symbols_.file_count());
    for (SymbolId id = 0; id < symbols_.size(); ++id) {
      if (uses_[id] != 0) used[symbols_.file(id)] = true;
    }
    absl::flat_hash_map<absl::string_view, FileId> entries;
    for (FileId file = 1; file < used.size(); ++file) {
      if (!used[file]) continue;
      FileId& entry = entries.try_emplace(BaseName(symbols_.path(file)), file)
                          .first->second;
      if (symbols_.path(file) < symbols_.path(entry)) entry = file;
    }
    entry_of_file_.resize(used.size(), kNoFile);
    for (FileId file = 1; file < used.size(); ++file) {
      if (used[file])
        entry_of_file_[file] = entries[BaseName(symbols_.path(file))];
    }
  }

  // Names are long, so they are read once, in parallel.
  void FindRoots(int jobs) {
    roots_.resize(symbols_.size());
    ForEachSymbol(symbols_, jobs, [&](size_t id, int) {
      const absl::string_view root = SplitCloneName(symbols_.name(id)).root;
      roots_[id] = {root, absl::HashOf(root)};
    });
  }

  void FindGroups() {
    const auto hash = [&](SymbolId id) { return roots_[id].hash; };
    const auto same_root = [&](SymbolId a, SymbolId b) {
      return hash(a) == hash(b) && roots_[a].text == roots_[b].text;
    };
    absl::flat_hash_set<SymbolId, decltype(hash), decltype(same_root)> founders(
        symbols_.size(), hash, same_root);
    groups_.resize(symbols_.size());
    group_of_.resize(symbols_.size());
    for (SymbolId id = 0; id < symbols_.size(); ++id) {
      if (constexpr SymbolId kAhead = 16; id + kAhead < symbols_.size())
        founders.prefetch(id + kAhead);
      if (uses_[id] == 0) continue;
      CloneGroup& group = groups_[group_of_[id] = *founders.insert(id).first];
      if (const FileId file = EntryOf(id); file != kNoFile) {
        group.several_files |= group.file != kNoFile && group.file != file;
        group.file = file;
      }
    }
  }

  // Gives each file of a group a suffix that no other file of it has.
  void NumberRivals() {
    for (SymbolId id = 0; id < symbols_.size(); ++id) {
      if (uses_[id] != 0 && groups_[group_of_[id]].several_files &&
          EntryOf(id) != kNoFile) {
        suffixes_[{group_of_[id], BaseName(symbols_.path(EntryOf(id)))}];
      }
    }
    std::set<std::pair<uint32_t, absl::string_view>> taken;
    for (auto& [rival, suffix] : suffixes_) {
      uint32_t variant = 0;
      do {
        suffix = LocalSuffix(rival.second, variant++);
      } while (!taken.emplace(rival.first, suffix).second &&
               variant < kLocalNameVariants);
    }
  }

  void PlanSymbol(SymbolId id) {
    const CloneGroup& group = groups_[group_of_[id]];
    const absl::string_view name = symbols_.name(id);
    const FileId file = group.several_files ? EntryOf(id) : group.file;
    if (roots_[id].text.size() == name.size() && file == symbols_.file(id) &&
        !group.several_files)
      return;
    CloneName clone = SplitCloneName(name);
    if (fold_clones_) clone.stripped_suffixes.clear();

    std::optional<Hazard> hazard;
    if (file != symbols_.file(id)) {
      hazard = symbols_.file(id) == kNoFile ? Hazard::kMissingFile
                                            : Hazard::kSharedBaseName;
    }
    if ((uses_[id] & ~kUsedInlined) != 0) {
      absl::string_view spelling = name;
      if (clone.root.size() + clone.stripped_suffixes.size() != name.size()) {
        spelling = plan_.spellings.emplace_back(
            absl::StrCat(clone.root, clone.stripped_suffixes));
        hazard = Hazard::kUnstrippedSuffix;
      }
      if (group.several_files && file != kNoFile &&
          WithoutLocalSuffix(spelling, symbols_.path(file)) == spelling) {
        spelling = plan_.spellings.emplace_back(absl::StrCat(
            spelling,
            suffixes_.at({group_of_[id], BaseName(symbols_.path(file))})));
        hazard = Hazard::kSameNameInFiles;
      }
      if (hazard.has_value())
        plan_.renamings.push_back({id,
                                   {spelling, file},
                                   FitPlan::kAllButInlined,
                                   std::exchange(hazard, std::nullopt)});
    }
    if ((uses_[id] & kUsedInlined) != 0 &&
        (clone.root.size() != name.size() || file != symbols_.file(id))) {
      plan_.renamings.push_back(
          {id,
           {clone.root, file},
           FitPlan::kInlined,
           clone.root.size() != name.size() ? Hazard::kInlinedClone : hazard});
    }
  }

  // With no file, it would override all of its name that have one.
  void PlanHomelessFunctions() {
    std::vector<SymbolId> homeless;
    absl::flat_hash_map<uint32_t, std::vector<SymbolId>> rivals;
    for (const Function& function : profile_.functions) {
      const SymbolId id = function.symbol();
      if (symbols_.file(id) != kNoFile || !groups_[group_of_[id]].several_files)
        continue;
      homeless.push_back(id);
      rivals[group_of_[id]];
    }
    if (homeless.empty()) return;
    for (SymbolId id = 0; id < symbols_.size(); ++id) {
      if (uses_[id] != 0 && symbols_.file(id) != kNoFile &&
          rivals.contains(group_of_[id]))
        rivals[group_of_[id]].push_back(id);
    }
    std::vector<std::vector<SymbolId>> candidates(homeless.size());
    for (size_t i = 0; i < homeless.size(); ++i)
      candidates[i] = rivals[group_of_[homeless[i]]];
    const std::vector<FileId> files =
        BestMatchingFiles(profile_, homeless, candidates);
    for (size_t i = 0; i < homeless.size(); ++i) {
      const SymbolId id = homeless[i];
      const FileId file = entry_of_file_[files[i]];
      const CloneName clone = SplitCloneName(symbols_.name(id));
      const std::string& spelling = plan_.spellings.emplace_back(absl::StrCat(
          clone.root, fold_clones_ ? "" : clone.stripped_suffixes,
          suffixes_.at({group_of_[id], BaseName(symbols_.path(file))})));
      plan_.renamings.push_back({id,
                                 {spelling, file},
                                 FitPlan::kTopLevelBody,
                                 Hazard::kNoFileAmongSeveral});
    }
  }

  const Profile& profile_;
  const SymbolTable& symbols_;
  FitPlan& plan_;
  bool fold_clones_;
  std::vector<uint8_t> uses_;
  std::vector<FileId> entry_of_file_;
  std::vector<Root> roots_;
  std::vector<CloneGroup> groups_;  // By the id of its first symbol.
  std::vector<uint32_t> group_of_;
  // By group and base name.
  std::map<std::pair<uint32_t, absl::string_view>, std::string> suffixes_;
};

// Shortens each name, wherever it is used, to what `cut` leaves.
void PlanShorterNames(const Profile& profile,
                      absl::string_view (*cut)(absl::string_view),
                      Hazard hazard, int jobs, FitPlan& plan) {
  const SymbolTable& symbols = profile.symbols;
  std::vector<uint8_t> changes(symbols.size());
  ForEachSymbol(symbols, jobs, [&](size_t id, int) {
    changes[id] = cut(symbols.name(id)).size() != symbols.name(id).size();
  });
  if (!std::ranges::contains(changes, 1)) return;
  const std::vector<uint8_t> uses = SymbolUses(profile, jobs);
  for (SymbolId id = 0; id < symbols.size(); ++id) {
    if (!changes[id] || uses[id] == 0) continue;
    const Name base = {cut(symbols.name(id)), symbols.file(id)};
    plan.renamings.push_back({id, base, FitPlan::kAllButInlined, hazard});
    if ((uses[id] & kUsedInlined) != 0)
      plan.renamings.push_back({id, base, FitPlan::kInlined});
  }
}

}  // namespace

void PlanGccClones(const Profile& profile, const FitTarget& /*target*/,
                   int jobs, FitPlan& plan) {
  // Only Clang makes probes.
  if (!profile.llvm.probe_based)
    PlanShorterNames(profile, WithoutGccSuffixes, Hazard::kGccClone, jobs,
                     plan);
}

void PlanDottedNames(const Profile& profile, const FitTarget& /*target*/,
                     int jobs, FitPlan& plan) {
  PlanShorterNames(profile, BeforeFirstDot, Hazard::kDottedName, jobs, plan);
}

void PlanClonesAndFiles(const Profile& profile, const FitTarget& target,
                        int jobs, FitPlan& plan) {
  CloneFitter(profile, target.fold_clones, jobs, plan).Plan();
}

}  // namespace afdo
