#include "afdo/analysis/loaded_profile.h"

#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "afdo/analysis/gcda_view.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/gcda/gcda_reader.h"
#include "afdo/formats/profile_io.h"
#include "afdo/io/directory.h"
#include "afdo/merge/remap.h"

namespace afdo {
namespace {

// False if siblings of each kind strictly ascend, as most writers leave them.
bool MayRepeatRecords(const Function& function,
                      std::vector<uint32_t>& last_child) {
  const auto key = [&](uint32_t index) {
    const Record& record = function.records[index];
    return WideCount{record.is_body()} << 96 |
           WideCount{record.location} << 32 | record.label;
  };
  last_child.assign(function.records.size(), 0);
  bool repeats = false;
  for (uint32_t i = 1; i < function.records.size(); ++i) {
    const uint32_t last =
        std::exchange(last_child[function.records[i].parent], i);
    repeats |= (last != 0) & (key(last) >= key(i));
  }
  return repeats;
}

absl::Status JoinDuplicates(LoadedProfile& loaded, int jobs) {
  Profile& profile = loaded.profile;
  std::vector<std::vector<uint32_t>> scratch(jobs);
  AFDO_RETURN_IF_ERROR(
      TryForEachFunction(profile, jobs, [&](size_t index, int worker) {
        Function& function = profile.functions[index];
        return MayRepeatRecords(function, scratch[worker])
                   ? JoinDuplicateRecords(function)
                   : absl::OkStatus();
      }));
  std::vector<uint32_t> copies(profile.symbols.size());
  for (const Function& function : profile.functions) {
    if (++copies[function.symbol()] == 2)
      loaded.repeated_functions.push_back(function.symbol());
  }
  return JoinDuplicateFunctions(profile, jobs);
}

absl::Status Read(const LoadOptions& options, LoadedProfile& loaded) {
  if (IsDirectory(loaded.path)) {
    absl::StatusOr<GcdaTree> tree = LoadGcdaTree(loaded.path);
    if (absl::IsNotFound(tree.status())) {
      return absl::NotFoundError(absl::StrCat(
          tree.status().message(),
          "; name sampled profiles by their files, or merge them first"));
    }
    AFDO_ASSIGN_OR_RETURN(loaded.gcda, std::move(tree));
    return absl::OkStatus();
  }
  AFDO_ASSIGN_OR_RETURN(Input input, OpenGcda(loaded.path));
  input.Fill(kGcdaSignatureSize);
  if (GcdaContentOf(input.window()) != GcdaContent::kNone) {
    AFDO_ASSIGN_OR_RETURN(loaded.gcda, LoadGcdaTree(input));
    return absl::OkStatus();
  }
  const auto add = [&](Function& function) {
    loaded.profile.functions.push_back(function);
    return absl::OkStatus();
  };
  AFDO_RETURN_IF_ERROR(
      ReadFunctions(input, {&loaded.profile.symbols, loaded.info, add,
                            options.keep_local_suffixes}));
  loaded.profile.llvm = loaded.info.llvm;
  return absl::OkStatus();
}

// A tree can hold the files of several releases.
std::string ListReleases(const GcdaTree& tree, absl::string_view prefix) {
  std::set<std::string> releases;
  for (const auto& [path, file] : tree)
    releases.insert(absl::StrCat(prefix, file.header.GccRelease()));
  return absl::StrJoin(releases, ", ");
}

}  // namespace

std::string LoadedProfile::FormatName() const {
  return gcda ? ListReleases(*gcda, "gcda-") : afdo::FormatName(info.format);
}

std::string LoadedProfile::Compilers() const {
  if (gcda) return ListReleases(*gcda, "GCC ");
  return info.early_layout ? "no released GCC" : CompilersThatRead(info.format);
}

absl::StatusOr<LoadedProfile> LoadAnyProfile(const std::string& path,
                                             const LoadOptions& options) {
  LoadedProfile loaded = {.path = path};
  AFDO_RETURN_IF_ERROR(Read(options, loaded));
  if (loaded.gcda) loaded.profile = ViewAsProfile(*loaded.gcda);
  loaded.lacks_files = !loaded.profile.functions.empty() &&
                       loaded.profile.symbols.file_count() == 1;
  const absl::Status joined = JoinDuplicates(loaded, options.jobs);
  if (joined.ok()) return loaded;
  return absl::Status(joined.code(),
                      absl::StrCat(path, ": ", joined.message()));
}

}  // namespace afdo
