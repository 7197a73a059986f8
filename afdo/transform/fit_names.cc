#include "afdo/transform/fit_names.h"

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <set>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "afdo/formats/gcov/local_names.h"
#include "afdo/merge/remap.h"
#include "afdo/transform/clone_name.h"

namespace afdo {
namespace {

// Collects new spellings, and applies them all at once.
class Renamer {
 public:
  // `hazard` is reported if given. The name must outlive Apply().
  void Rename(SymbolId id, Name name, bool inlined,
              std::optional<Hazard> hazard) {
    names_.push_back(name);
    renamings_.push_back({id, inlined, hazard});
  }

  absl::Status Apply(Profile& profile, int jobs,
                     std::vector<Adjustment>& adjustments) {
    if (names_.empty()) return absl::OkStatus();
    SymbolTable& symbols = profile.symbols;
    std::vector<SymbolId> map = IdentityMap(symbols);
    std::vector<SymbolId> inlined_map = map;
    std::vector<SymbolId> ids(names_.size());
    symbols.Intern(names_, ids.data());
    for (size_t i = 0; i < ids.size(); ++i) {
      const auto [id, inlined, hazard] = renamings_[i];
      (inlined ? inlined_map : map)[id] = ids[i];
      if (!hazard.has_value()) continue;
      adjustments.push_back(
          {*hazard, symbols.name(id), symbols.path(symbols.file(id)),
           symbols.name(ids[i]), symbols.path(symbols.file(ids[i]))});
    }
    return RemapSymbols(profile, map, inlined_map, jobs);
  }

 private:
  struct Renaming {
    SymbolId id;
    bool inlined;
    std::optional<Hazard> hazard;
  };
  std::vector<Name> names_;
  std::vector<Renaming> renamings_;
};

void FoldDottedNames(const Profile& profile, int jobs, Renamer& renamer) {
  const SymbolTable& symbols = profile.symbols;
  std::vector<uint8_t> dotted(symbols.size());
  ForEachSymbol(symbols, jobs, [&](size_t id, int) {
    dotted[id] =
        BeforeFirstDot(symbols.name(id)).size() != symbols.name(id).size();
  });
  if (std::ranges::count(dotted, 1) == 0) return;
  const std::vector<uint8_t> uses = SymbolUses(profile, jobs);
  for (SymbolId id = 0; id < symbols.size(); ++id) {
    if (!dotted[id] || uses[id] == 0) continue;
    const Name base = {BeforeFirstDot(symbols.name(id)), symbols.file(id)};
    renamer.Rename(id, base, false, Hazard::kDottedName);
    if ((uses[id] & kUsedInlined) != 0)
      renamer.Rename(id, base, true, std::nullopt);
  }
}

// Version 3. A family is the symbols with one root: a name and its clones, in
// any files. Only symbols in use count, or the result would depend on whether
// an input had been through a merge before.
class FamilyFitter {
 public:
  FamilyFitter(const Profile& profile, bool fold_clones, int jobs)
      : symbols_(profile.symbols),
        fold_clones_(fold_clones),
        uses_(SymbolUses(profile, jobs)) {
    FindRoots(jobs);
  }

  void Plan(Renamer& renamer) {
    ShareFileEntries();
    FindFamilies();
    NumberRivals();
    for (SymbolId id = 0; id < symbols_.size(); ++id) {
      if (uses_[id] != 0) PlanSymbol(id, renamer);
    }
  }

 private:
  struct Root {
    absl::string_view text;
    size_t hash;
  };
  struct Family {
    FileId file = kNoFile;  // Any of its files.
    bool several_files = false;
    bool function_without_file = false;

    bool has_rivals() const { return several_files && !function_without_file; }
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

  void FindFamilies() {
    const auto hash = [&](SymbolId id) { return roots_[id].hash; };
    const auto same_root = [&](SymbolId a, SymbolId b) {
      return hash(a) == hash(b) && roots_[a].text == roots_[b].text;
    };
    absl::flat_hash_set<SymbolId, decltype(hash), decltype(same_root)> founders(
        symbols_.size(), hash, same_root);
    families_.resize(symbols_.size());
    family_of_.resize(symbols_.size());
    for (SymbolId id = 0; id < symbols_.size(); ++id) {
      if (uses_[id] == 0) continue;
      Family& family = families_[family_of_[id] = *founders.insert(id).first];
      if (const FileId file = EntryOf(id); file != kNoFile) {
        family.several_files |= family.file != kNoFile && family.file != file;
        family.file = file;
      } else {
        family.function_without_file |= (uses_[id] & kUsedAsFunction) != 0;
      }
    }
  }

  // Gives each file of a family a suffix that no other file of it has.
  void NumberRivals() {
    for (SymbolId id = 0; id < symbols_.size(); ++id) {
      if (uses_[id] != 0 && families_[family_of_[id]].has_rivals() &&
          EntryOf(id) != kNoFile) {
        suffixes_[{family_of_[id], BaseName(symbols_.path(EntryOf(id)))}];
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

  void PlanSymbol(SymbolId id, Renamer& renamer) {
    const Family& family = families_[family_of_[id]];
    const absl::string_view name = symbols_.name(id);
    const FileId file = !family.several_files ? family.file
                        : family.has_rivals() ? EntryOf(id)
                                              : kNoFile;
    if (roots_[id].text.size() == name.size() && file == symbols_.file(id) &&
        !family.has_rivals())
      return;
    CloneName clone = SplitCloneName(name);
    if (fold_clones_) clone.stripped_suffixes.clear();

    std::optional<Hazard> hazard;
    if (file != symbols_.file(id)) {
      hazard = file == kNoFile                ? Hazard::kNoFileAmongSeveral
               : symbols_.file(id) == kNoFile ? Hazard::kMissingFile
                                              : Hazard::kSharedBaseName;
    }
    if ((uses_[id] & ~kUsedInlined) != 0) {
      absl::string_view spelling = name;
      if (clone.root.size() + clone.stripped_suffixes.size() != name.size()) {
        spelling = spellings_.emplace_back(
            absl::StrCat(clone.root, clone.stripped_suffixes));
        hazard = Hazard::kUnstrippedSuffix;
      }
      if (family.has_rivals() && file != kNoFile &&
          WithoutLocalSuffix(spelling, symbols_.path(file)) == spelling) {
        spelling = spellings_.emplace_back(absl::StrCat(
            spelling,
            suffixes_.at({family_of_[id], BaseName(symbols_.path(file))})));
        hazard = Hazard::kSameNameInFiles;
      }
      if (hazard.has_value())
        renamer.Rename(id, {spelling, file}, false,
                       std::exchange(hazard, std::nullopt));
    }
    if ((uses_[id] & kUsedInlined) != 0 &&
        (clone.root.size() != name.size() || file != symbols_.file(id))) {
      renamer.Rename(
          id, {clone.root, file}, true,
          clone.root.size() != name.size() ? Hazard::kInlinedClone : hazard);
    }
  }

  const SymbolTable& symbols_;
  bool fold_clones_;
  std::vector<uint8_t> uses_;
  std::vector<FileId> entry_of_file_;
  std::vector<Root> roots_;
  std::vector<Family> families_;  // By the id of its first symbol.
  std::vector<uint32_t> family_of_;
  // By family and base name.
  std::map<std::pair<uint32_t, absl::string_view>, std::string> suffixes_;
  std::deque<std::string> spellings_;
};

}  // namespace

absl::Status FitNames(Profile& profile, Format format, bool fold_clones,
                      int jobs, std::vector<Adjustment>& adjustments) {
  Renamer renamer;
  std::optional<FamilyFitter> fitter;  // It owns the new spellings.
  if (format == Format::kGcov1 || format == Format::kGcov2) {
    FoldDottedNames(profile, jobs, renamer);
  } else if (format == Format::kGcov3) {
    fitter.emplace(profile, fold_clones, jobs).Plan(renamer);
  }
  return renamer.Apply(profile, jobs, adjustments);
}

}  // namespace afdo
