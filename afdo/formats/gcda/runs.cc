#include "afdo/formats/gcda/runs.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "afdo/formats/gcda/build.h"
#include "afdo/io/directory.h"
#include "afdo/io/path.h"
#include "gcov_model/gcda/object_path.h"

namespace afdo {
namespace {

using Paths = std::vector<absl::string_view>;

// Every run has the objects that are used most, so a few names are enough.
std::vector<Paths> MostRepeated(absl::Span<const absl::string_view> files) {
  constexpr size_t kNames = 3;
  absl::flat_hash_map<absl::string_view, size_t> counts(files.size());
  for (const absl::string_view path : files) ++counts[FileName(path)];
  std::vector<std::pair<size_t, absl::string_view>> names;
  for (const auto& [name, count] : counts) {
    if (count > 1) names.emplace_back(count, name);
  }
  std::ranges::sort(names, std::greater());
  std::vector<Paths> groups(std::min(kNames, names.size()));
  for (size_t i = 0; i < groups.size(); ++i) {
    for (const absl::string_view path : files) {
      if (FileName(path) == names[i].second) groups[i].push_back(path);
    }
  }
  return groups;
}

// Files of one object of one build.
struct Copies {
  Paths paths;
  // Whether the stamp is the time of compiling. Clang and -frandom-seed give
  // every compilation of a source the same one.
  bool timed = false;
};

Copies MostCopies(const std::string& directory, const Paths& paths) {
  std::map<std::tuple<uint32_t, uint32_t, uint32_t>, Copies> builds;
  for (const absl::string_view path : paths) {
    // The merge itself reports bad files.
    const absl::StatusOr<ObjectNotes> file =
        LoadNotes(JoinPath(directory, path));
    if (!file.ok()) continue;
    const GcdaHeader& header = file->header;
    Copies& copies = builds[{header.version, header.stamp, header.checksum}];
    copies.paths.push_back(path);
    copies.timed =
        !header.from_clang && header.stamp != 0 && header.stamp != UINT32_MAX;
  }
  Copies most;
  for (auto& [build, copies] : builds) {
    if (copies.paths.size() > most.paths.size()) most = std::move(copies);
  }
  return most;
}

// Where the copies are in their runs.
absl::string_view PlaceOf(const Paths& copies) {
  absl::string_view place = copies[0];
  for (const absl::string_view path : copies) {
    while (path != place && !absl::EndsWith(path, absl::StrCat("/", place)))
      place.remove_prefix(place.find('/') + 1);
  }
  return place;
}

// Files by the directory of their run, which ends in a slash.
struct Division {
  std::map<absl::string_view, Paths> runs;
  absl::string_view stray;  // A file of no run.
};

// A file outside `roots` is of a run that lacks their object, if its directory
// is as deep as they all are.
Division Divide(absl::Span<const absl::string_view> files,
                const std::set<absl::string_view>& roots) {
  std::set<ptrdiff_t> depths;
  for (const absl::string_view root : roots)
    depths.insert(std::ranges::count(root, '/'));
  Division division;
  for (const absl::string_view path : files) {
    Paths holders;
    absl::string_view sibling;
    ptrdiff_t depth = 0;
    for (size_t end = 0; (end = path.find('/', end) + 1) != 0;) {
      const absl::string_view root = path.substr(0, end);
      if (roots.contains(root)) holders.push_back(root);
      if (++depth == *depths.begin() && depths.size() == 1) sibling = root;
    }
    const absl::string_view root = holders.size() == 1 ? holders[0] : sibling;
    if (root.empty()) division.stray = path;
    division.runs[root].push_back(path.substr(root.size()));
  }
  return division;
}

// Without times to go by, two targets that compile one source look like runs.
// But those share less, and not a long path as GCOV_PREFIX makes it.
bool LookAlike(const Division& division, absl::string_view place) {
  const bool is_long = std::ranges::count(Unfolded(place), '/') >= 2;
  absl::flat_hash_map<absl::string_view, size_t> holders;
  for (const auto& [root, paths] : division.runs) {
    for (const absl::string_view path : paths) ++holders[path];
  }
  return std::ranges::all_of(division.runs, [&](const auto& run) {
    const size_t shared = std::ranges::count_if(
        run.second, [&](absl::string_view path) { return holders[path] > 1; });
    return is_long ? shared > 0 : 2 * shared > run.second.size();
  });
}

}  // namespace

bool IsBuildDirectory(absl::Span<const std::string> paths) {
  return std::ranges::any_of(paths, [&](absl::string_view path) {
    return (absl::ConsumeSuffix(&path, ".o") ||
            absl::ConsumeSuffix(&path, ".obj") ||
            absl::ConsumeSuffix(&path, ".gcno")) &&
           std::ranges::binary_search(paths, absl::StrCat(path, ".gcda"));
  });
}

absl::StatusOr<std::vector<std::string>> FindRuns(
    const std::string& directory,
    absl::Span<const absl::string_view> gcda_files) {
  std::vector<std::string> runs;
  for (const Paths& paths : MostRepeated(gcda_files)) {
    const Copies copies = MostCopies(directory, paths);
    if (copies.paths.size() < 2) continue;
    const absl::string_view place = PlaceOf(copies.paths);
    std::set<absl::string_view> roots;
    for (const absl::string_view path : copies.paths)
      roots.insert(absl::StripSuffix(path, place));
    if (AreOfTwoTargets(*roots.begin(), *roots.rbegin())) continue;
    const Division division = Divide(gcda_files, roots);
    if (!copies.timed &&
        !(division.stray.empty() && LookAlike(division, place))) {
      continue;
    }
    if (!division.stray.empty()) {
      return absl::InvalidArgumentError(absl::StrCat(
          directory, ": ", copies.paths[0], " and ", copies.paths[1],
          " are from two runs of one build, but it is not clear which run ",
          division.stray,
          " is from; name each run's directory, or use --keep-paths to take "
          "all as one tree"));
    }
    for (const auto& [root, files] : division.runs)
      runs.emplace_back(absl::StripSuffix(root, "/"));
    break;
  }
  return runs;
}

}  // namespace afdo
