#include "afdo/merge/gcda/for_build.h"

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>

#include "absl/strings/str_cat.h"
#include "afdo/base/parallel.h"
#include "afdo/base/printable.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/gcda/build.h"
#include "afdo/merge/gcda/fit_to_build.h"
#include "gcov_model/gcda/function_match.h"
#include "gcov_model/gcda/object_path.h"

namespace afdo {
namespace {

using Copy = GcdaCatalog::Copy;

// Things of one sort that were left out.
struct Losses {
  void Add(size_t more, const std::string& example) {
    if (more != 0 && (count == 0 || example < first)) first = example;
    count += more;
  }

  size_t count = 0;
  std::string first;
};

struct InputMatch {
  std::vector<const GcdaBuild::Object*> objects;  // For each item, or null.
  const IdentMap* idents = nullptr;
  Losses files;
  Losses functions;
};

// A file of an input, and the object that it seems to be of.
struct Claim {
  Copy copy;
  ObjectNotes notes;
  size_t functions;
  const GcdaBuild::Object* object = nullptr;
  bool by_directory = false;  // Their paths have more in common than the name.
};

bool ShareDirectory(absl::string_view a, absl::string_view b) {
  const auto directory = [](absl::string_view path) {
    return std::filesystem::path(Unfolded(path)).parent_path().filename();
  };
  return directory(a) == directory(b);
}

// Programs have files of one name, such as main.c, with functions that look
// alike. A file that has only the name gives way to one that fits better.
void DropWeakerClaims(std::vector<Claim>& claims) {
  absl::flat_hash_map<const GcdaBuild::Object*, std::vector<Claim*>> by_object;
  for (Claim& claim : claims) {
    if (claim.object != nullptr) by_object[claim.object].push_back(&claim);
  }
  for (const auto& [object, rivals] : by_object) {
    if (rivals.size() == 1) continue;
    const auto strength = [&notes = object->notes](const Claim* claim) {
      return claim->by_directory ? 2 : ShareWithSameFlow(claim->notes, notes);
    };
    const double best = strength(std::ranges::max(rivals, {}, strength));
    for (Claim* claim : rivals) {
      if (strength(claim) < best) claim->object = nullptr;
    }
  }
}

class BuildMatch {
 public:
  BuildMatch(GcdaBuild build, size_t inputs)
      : build_(std::move(build)), inputs_(inputs) {}

  absl::Status Match(const GcdaCatalog& catalog, uint32_t input) {
    InputMatch& match = inputs_[input];
    match.objects.resize(catalog.ItemsOf(input));
    std::vector<Claim> claims;
    GcdaFile file;
    for (Copy copy = {input, 0}; copy.item < match.objects.size();
         ++copy.item) {
      AFDO_ASSIGN_OR_RETURN(const bool has_counts, catalog.Read(copy, file));
      if (!has_counts) continue;
      Claim& claim =
          claims.emplace_back(Claim{copy, NotesOf(file), file.FunctionCount()});
      const std::string name = catalog.NameOf(copy);
      const std::string path(catalog.is_tree() ? catalog.PlaceOf(copy) : name);
      const absl::StatusOr<const GcdaBuild::Object*> object =
          build_.Find(path, claim.notes);
      if (!object.ok()) {
        return {object.status().code(),
                absl::StrCat(name, ": ", object.status().message())};
      }
      claim.object = *object;
      claim.by_directory =
          *object != nullptr && ShareDirectory(path, (*object)->path);
    }
    DropWeakerClaims(claims);

    IdentMap idents;
    size_t fitting = 0;
    for (const Claim& claim : claims) {
      match.objects[claim.copy.item] = claim.object;
      if (claim.object == nullptr) {
        match.files.Add(1, catalog.NameOf(claim.copy));
        continue;
      }
      const std::vector<uint32_t> unfit =
          CompareObjects(claim.notes, claim.object->notes, idents);
      fitting += claim.functions - unfit.size();
      if (unfit.empty()) continue;
      match.functions.Add(unfit.size(),
                          absl::StrCat(NameIn(claim.object->notes,
                                              claim.notes.functions[unfit[0]]),
                                       " in ", catalog.NameOf(claim.copy)));
    }
    match.idents = Share(std::move(idents));
    if (fitting != 0 || match.files.count + match.functions.count == 0)
      return absl::OkStatus();
    return absl::FailedPreconditionError(absl::StrCat(
        catalog.inputs().reports[input].path,
        ": none of its functions is in the build in ", build_.directory(),
        " with the same control flow; compile the same source with the same "
        "options"));
  }

  void Place(GcdaCatalog& catalog, std::vector<std::string>& warnings) const {
    Losses files;
    Losses functions;
    for (uint32_t input = 0; input < inputs_.size(); ++input) {
      if (!catalog.inputs().reports[input].used()) continue;
      const InputMatch& match = inputs_[input];
      files.Add(match.files.count, match.files.first);
      functions.Add(match.functions.count, match.functions.first);
      for (uint32_t item = 0; item < match.objects.size(); ++item) {
        if (match.objects[item] == nullptr) {
          catalog.Drop({input, item});
        } else if (catalog.is_tree()) {
          catalog.Move({input, item}, match.objects[item]->path);
        }
      }
    }
    const auto warn = [&](const Losses& losses, const char* noun,
                          const char* cause) {
      if (losses.count == 0) return;
      warnings.push_back(absl::StrCat("left out ", Plural(losses.count, noun),
                                      " that the build in ", build_.directory(),
                                      cause, ", such as ", losses.first));
    };
    warn(files, ".gcda file", " has no object for");
    warn(functions, "function", " lacks or has with another control flow");
  }

  void Fit(Copy copy, GcdaFile& file) const {
    const InputMatch& match = inputs_[copy.input];
    FitToBuild(match.objects[copy.item]->notes, *match.idents, file);
  }

 private:
  static std::string NameIn(const ObjectNotes& object,
                            const FunctionNotes& function) {
    for (const FunctionNotes& known : object.functions) {
      if (known.ident == function.ident && !known.name.empty())
        return known.name;
    }
    return absl::StrCat("#", function.ident);
  }

  // The runs of one build mostly have the same map.
  const IdentMap* Share(IdentMap idents) {
    std::vector<std::pair<uint32_t, uint32_t>> key(idents.begin(),
                                                   idents.end());
    std::ranges::sort(key);
    const std::lock_guard lock(mutex_);
    return &maps_.try_emplace(std::move(key), std::move(idents)).first->second;
  }

  const GcdaBuild build_;
  std::vector<InputMatch> inputs_;
  std::mutex mutex_;
  std::map<std::vector<std::pair<uint32_t, uint32_t>>, IdentMap> maps_;
};

}  // namespace

absl::Status MatchToBuild(const std::string& directory,
                          const MergeOptions& options, GcdaCatalog& catalog,
                          std::vector<std::string>& warnings) {
  std::vector<InputReport>& inputs = catalog.inputs().reports;
  AFDO_ASSIGN_OR_RETURN(GcdaBuild build, GcdaBuild::Open(directory));
  const auto match =
      std::make_shared<BuildMatch>(std::move(build), inputs.size());
  AFDO_RETURN_IF_ERROR(
      TryParallelFor(inputs.size(), options.jobs, [&](size_t i, int) {
        if (!inputs[i].used()) return absl::OkStatus();
        return LeaveOutIfFailed(match->Match(catalog, i), options.failure_mode,
                                inputs[i]);
      }));
  match->Place(catalog, warnings);
  catalog.Filter(
      [match](Copy copy, GcdaFile& file) { match->Fit(copy, file); });
  return absl::OkStatus();
}

}  // namespace afdo
