#include "afdo/merge/gcda/placement.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "afdo/base/printable.h"
#include "afdo/io/path.h"
#include "gcov_model/gcda/function_match.h"
#include "gcov_model/gcda/object_path.h"
#include "gcov_model/gcda/twins.h"

namespace afdo {
namespace {

using Copy = GcdaCatalog::Copy;

// As many as a message can show.
constexpr size_t kMostWords = 20;

std::string PrefixOptions(const Twins& twins) {
  std::string options;
  for (const auto& [from, to] : twins.prefixes) {
    const bool folded =
        absl::StartsWith(from, "#") && absl::StartsWith(to, "#");
    const auto spell = [&](absl::string_view prefix) {
      return folded ? "/" + Unfolded(prefix)
                    : std::string(absl::StripSuffix(prefix, "/"));
    };
    absl::StrAppend(&options, " --path-prefix-map ",
                    ShellWord(spell(from) + "=" + spell(to)));
  }
  return options;
}

// `build` is an input that holds just one build, if there is one.
std::string Advice(const Twins& twins, const Source* build) {
  if (!twins.prefixes.empty() && twins.prefixes.size() <= kMostWords)
    return "to join them, add" + PrefixOptions(twins);
  const bool has_example = build != nullptr && build->is_directory();
  return absl::StrCat(
      "to join them, name a directory with one build's .gcno or .gcda files, "
      "as in --for-build ",
      has_example ? ShellWord(build->path()) : "DIR");
}

std::vector<HeldPath> HeldPathsOf(const GcdaCatalog& catalog) {
  std::vector<HeldPath> paths(catalog.size());
  for (size_t file = 0; file < paths.size(); ++file) {
    paths[file].path = catalog.PathOf(file);
    std::vector<uint32_t>& holders = paths[file].holders;
    holders.reserve(catalog.CopiesOf(file).size());
    for (const Copy copy : catalog.CopiesOf(file)) {
      if (holders.empty() || holders.back() != copy.input)
        holders.push_back(copy.input);
    }
  }
  return paths;
}

// The inputs that have both of the pair.
std::vector<uint32_t> HoldersOfBoth(const Twins& twins,
                                    const std::vector<HeldPath>& paths) {
  std::vector<uint32_t> both;
  std::ranges::set_intersection(paths[twins.kept].holders,
                                paths[twins.moved].holders,
                                std::back_inserter(both));
  return both;
}

}  // namespace

void MapPlaces(const std::vector<std::pair<std::string, std::string>>& prefixes,
               GcdaCatalog& catalog) {
  if (prefixes.empty() || !catalog.is_tree()) return;
  absl::flat_hash_map<absl::string_view, std::string> known;
  for (uint32_t input = 0; input < catalog.inputs().sources.size(); ++input) {
    for (Copy copy = {input, 0}; copy.item < catalog.ItemsOf(input);
         ++copy.item) {
      const auto [place, is_new] = known.try_emplace(catalog.OwnPathOf(copy));
      if (is_new) place->second = MapObjectPath(place->first, prefixes);
      catalog.Move(copy, place->second);
    }
  }
}

absl::Status CheckLoneFilesAgree(const GcdaCatalog& catalog) {
  if (catalog.is_tree()) return absl::OkStatus();
  const std::vector<InputReport>& inputs = catalog.inputs().reports;
  std::map<absl::string_view, uint32_t> by_name;
  std::set<std::string> directories;
  for (uint32_t i = 0; i < inputs.size(); ++i) {
    if (!inputs[i].used() || catalog.ItemsOf(i) == 0) continue;
    const absl::string_view path = inputs[i].path;
    uint32_t& first = by_name.emplace(FileName(path), i).first->second;
    if (path < inputs[first].path) first = i;
    directories.insert(DirectoryOf(inputs[i].path));
  }
  // Runs may be named run1.gcda, run2.gcda and so on, and a few may be foreign.
  constexpr size_t kEnough = 9;
  std::vector<std::pair<uint32_t, ObjectNotes>> sample;
  for (const auto& [name, input] : by_name) {
    if (by_name.size() == 1 || sample.size() == kEnough) break;
    if (std::optional<ObjectNotes> notes = catalog.Peek({input, 0}))
      sample.emplace_back(input, *std::move(notes));
  }
  std::string strangers;
  for (const auto& [input, notes] : sample) {
    size_t kin = 0;
    for (const auto& [other, other_notes] : sample) {
      if (other == input || IsSameSource(notes, other_notes)) {
        ++kin;
      } else if (strangers.empty()) {
        strangers =
            absl::StrCat(inputs[input].path, " and ", inputs[other].path);
      }
    }
    if (2 * kin > sample.size()) return absl::OkStatus();
  }
  if (strangers.empty()) return absl::OkStatus();
  std::string words = directories.size() > kMostWords ? " DIRECTORY..." : "";
  if (words.empty()) {
    for (const std::string& directory : directories)
      absl::StrAppend(&words, " ", ShellWord(directory));
  }
  return absl::InvalidArgumentError(absl::StrCat(
      strangers,
      " are of different objects, but single files merge into one file; to "
      "merge object by object, name their directories: afdo_merge -o OUTPUT",
      words));
}

absl::Status CheckTotalStays(const GcdaCatalog& catalog) {
  if (!catalog.inputs().total) return absl::OkStatus();
  const size_t total = *catalog.inputs().total;
  for (Copy copy = {static_cast<uint32_t>(total), 0};
       copy.item < catalog.ItemsOf(total); ++copy.item) {
    if (catalog.IsDropped(copy) ||
        catalog.PlaceOf(copy) == catalog.OwnPathOf(copy)) {
      continue;
    }
    return absl::InvalidArgumentError(absl::StrCat(
        catalog.NameOf(copy),
        " is in the output already, and would be copied to ",
        catalog.PlaceOf(copy),
        ", so the next merge would count it twice; write to a new directory"));
  }
  return absl::OkStatus();
}

absl::Status CheckForTwins(const GcdaCatalog& catalog,
                           std::vector<std::string>& warnings) {
  const std::optional<size_t> total = catalog.inputs().total;
  const auto read = [&](size_t file) -> std::optional<ObjectNotes> {
    for (const Copy copy : catalog.CopiesOf(file)) {
      if (std::optional<ObjectNotes> notes = catalog.Peek(copy)) return notes;
    }
    return std::nullopt;
  };
  const std::vector<HeldPath> held = HeldPathsOf(catalog);
  std::optional<Twins> twins = FindTwinsAcross(held, total, read);
  const std::vector<Source>& sources = catalog.inputs().sources;
  const Source* build =
      twins ? &sources[held[twins->kept].holders[0]] : nullptr;
  absl::string_view excuse =
      twins && !twins->most ? "their trees are of different programs" : "";
  if (!twins) {
    std::vector<absl::string_view> paths(held.size());
    std::ranges::transform(held, paths.begin(), &HeldPath::path);
    twins = FindTwinsWithin(paths, read);
    if (!twins) return absl::OkStatus();
    const std::vector<uint32_t> both = HoldersOfBoth(*twins, held);
    for (const uint32_t input : both) {
      if (input == total) excuse = "the output has both already";
      if (sources[input].is_build_directory())
        excuse = "a directory with objects or notes is one tree";
    }
    // One build may well compile some sources twice.
    if (!twins->all && (both.size() > 1 || !excuse.empty()))
      return absl::OkStatus();
  }
  const std::string pair =
      absl::StrCat(catalog.NameOf(catalog.CopiesOf(twins->kept)[0]), " and ",
                   catalog.NameOf(catalog.CopiesOf(twins->moved)[0]),
                   " are the same object under different paths");
  if (excuse.empty()) {
    return absl::FailedPreconditionError(absl::StrCat(
        pair,
        ", and a compiler would read only one; --keep-paths writes both; ",
        Advice(*twins, build)));
  }
  warnings.push_back(absl::StrCat(pair, "; they stay apart, since ", excuse,
                                  "; ", Advice(*twins, nullptr)));
  return absl::OkStatus();
}

}  // namespace afdo
