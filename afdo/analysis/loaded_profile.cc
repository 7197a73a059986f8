#include "afdo/analysis/loaded_profile.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "afdo/analysis/kinds.h"
#include "afdo/base/status_macros.h"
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

}  // namespace

absl::StatusOr<LoadedProfile> LoadAnyProfile(const std::string& path,
                                             const LoadOptions& options) {
  SourceContext context;
  Source source = Source::Of(path, context);
  return LoadAnyProfile(source, options);
}

absl::StatusOr<LoadedProfile> LoadAnyProfile(Source& source,
                                             const LoadOptions& options) {
  const std::string& path = source.path();
  source.IdentifyPipe();
  AFDO_RETURN_IF_ERROR(source.fault());
  if (!source.kind()) {
    return absl::NotFoundError(
        path +
        ": the directory holds no .gcda files; name other profiles by their "
        "files, or merge them first");
  }
  if (source.kind() != Kind::kGcda && !options.notes.value_or("").empty())
    return absl::InvalidArgumentError(path +
                                      ": --notes is only for .gcda files");
  LoadedProfile loaded = {{path, *source.kind()}};
  // A pipe is no file for a compiler anyway.
  loaded.is_compressed = source.is_compressed() && !source.is_pipe();
  AFDO_RETURN_IF_ERROR(
      kAnalyses[std::to_underlying(loaded.kind)].load(source, options, loaded));
  loaded.lacks_files = LacksFiles(loaded.profile);
  const absl::Status joined = JoinDuplicates(loaded, options.jobs);
  if (joined.ok()) return loaded;
  return absl::Status(joined.code(),
                      absl::StrCat(path, ": ", joined.message()));
}

}  // namespace afdo
