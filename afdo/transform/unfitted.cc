#include "afdo/transform/unfitted.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "afdo/formats/gcov/local_names.h"

namespace afdo {

std::vector<ReleaseHazard> FindReleaseHazards(const Profile& profile,
                                              Format format, int jobs) {
  std::vector<ReleaseHazard> found;
  for (const HazardFacts& row : AllHazards()) {
    if (row.afflicts == nullptr || row.applies({format})) continue;
    std::vector<int> releases = GccsThatRead(format);
    std::erase_if(releases,
                  [&](int gcc) { return !row.applies({format, gcc}); });
    if (!releases.empty() && AnyFunction(profile, jobs, row.afflicts))
      found.push_back({row.hazard, releases.front(), releases.back()});
  }
  return found;
}

std::optional<std::string> DescribeJoinedFunctions(const Profile& profile,
                                                   const FitPlan& plan) {
  const SymbolTable& symbols = profile.symbols;
  std::vector<bool> shares_entry(symbols.file_count());
  for (const FitPlan::Renaming& renaming : plan.renamings) {
    const FileId file = symbols.file(renaming.symbol);
    if (file != kNoFile && file != renaming.to.scope)
      shares_entry[file] = shares_entry[renaming.to.scope] = true;
  }
  if (!std::ranges::contains(shares_entry, true)) return std::nullopt;
  // Each has its name, its file's base name and its path.
  std::vector<std::array<absl::string_view, 3>> functions;
  for (const Function& function : profile.functions) {
    const FileId file = symbols.file(function.symbol());
    if (!shares_entry[file]) continue;
    functions.push_back({symbols.name(function.symbol()),
                         BaseName(symbols.path(file)), symbols.path(file)});
  }
  std::ranges::sort(functions);
  const auto first =
      std::ranges::adjacent_find(functions, [](const auto& a, const auto& b) {
        return a[0] == b[0] && a[1] == b[1];
      });
  if (first == functions.end()) return std::nullopt;
  return absl::StrCat(
      "the counts of ", first[0][0], " in ", first[0][2], " and in ",
      first[1][2],
      " were added, like those of any other such pair, since GCC 16 tells "
      "files apart only by base name; if they are one source file, say so with "
      "--path-prefix-map, and otherwise rename one of the files");
}

}  // namespace afdo
