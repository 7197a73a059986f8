#include "afdo/transform/rename.h"

#include <algorithm>
#include <ranges>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/llvm/hashed_names.h"
#include "afdo/merge/remap.h"
#include "gcov_model/clone_name.h"
#include "gcov_model/llvm_names.h"

namespace afdo {

absl::Status MapPaths(Profile& profile, const PathPrefixMap& prefixes,
                      int jobs) {
  SymbolTable& symbols = profile.symbols;
  std::vector<FileId> new_file(symbols.file_count(), kNoFile);
  for (FileId file = 1; file < new_file.size(); ++file) {
    const absl::string_view path = symbols.path(file);
    new_file[file] = file;
    for (const auto& [from, to] : std::views::reverse(prefixes)) {
      if (!absl::StartsWith(path, from)) continue;
      new_file[file] =
          symbols.InternFile(absl::StrCat(to, path.substr(from.size())));
      break;
    }
  }
  return RemapFiles(profile, new_file, jobs);
}

absl::Status ParseRenames(const std::vector<TextLine>& lines,
                          Renames& renames) {
  for (const TextLine& line : lines) {
    std::vector<std::string> words =
        absl::StrSplit(line.text, absl::ByAnyChar(" \t"), absl::SkipEmpty());
    if (words.size() > 2 && words[2].front() == '#') words.resize(2);
    if (words.size() != 2) {
      return LineError(
          line,
          "expected an old and a new name, mangled, with a space between");
    }
    if (const std::string& known =
            renames.try_emplace(words[0], words[1]).first->second;
        known != words[1]) {
      return LineError(line, absl::StrCat(words[0], " is renamed to both ",
                                          known, " and ", words[1]));
    }
  }
  return absl::OkStatus();
}

bool MatchesAny(const PathPrefixMap& prefixes, const Profile& profile) {
  for (FileId file = 1; file < profile.symbols.file_count(); ++file) {
    const auto starts = [&](const auto& prefix) {
      return absl::StartsWith(profile.symbols.path(file), prefix.first);
    };
    if (std::ranges::any_of(prefixes, starts)) return true;
  }
  return false;
}

bool MatchesAny(const Renames& renames, const Profile& profile) {
  absl::flat_hash_set<std::string> old_names;
  for (const auto& [from, to] : renames) {
    old_names.insert(from);
    if (profile.llvm.hashed_names)
      old_names.insert(absl::StrCat(HashOfName(from)));
  }
  for (SymbolId id = 0; id < profile.symbols.size(); ++id) {
    for (const Frame& frame : FramesOf(profile.symbols.name(id))) {
      if (old_names.contains(frame.function) ||
          old_names.contains(BeforeFirstDot(frame.function)))
        return true;
    }
  }
  return false;
}

std::string Renamed(const Renames& renames, absl::string_view name) {
  auto found = renames.find(name);
  if (found == renames.end()) found = renames.find(BeforeFirstDot(name));
  if (found == renames.end()) return std::string(name);
  return absl::StrCat(found->second, name.substr(found->first.size()));
}

absl::Status RenameSymbols(Profile& profile, const Renames& renames, int jobs) {
  SymbolTable& symbols = profile.symbols;
  if (profile.llvm.hashed_names) {
    // The renames tell which names some of the hashes are of.
    for (const auto& [from, to] : renames) {
      symbols.Intern(from);
      symbols.Intern(to);
    }
    AFDO_RETURN_IF_ERROR(RemapSymbols(profile, NamesOfHashes(symbols), jobs));
  }
  const auto rename = [&](absl::string_view name) {
    return Renamed(renames, name);
  };
  return RemapSymbols(profile, MapFunctionNames(symbols, rename), jobs);
}

}  // namespace afdo
