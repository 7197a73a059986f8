#include "afdo/transform/rename.h"

#include <ranges>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/llvm/hashed_names.h"
#include "afdo/merge/remap.h"
#include "afdo/transform/clone_name.h"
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
    auto found = renames.find(name);
    if (found == renames.end()) found = renames.find(BeforeFirstDot(name));
    if (found == renames.end()) return std::string(name);
    return absl::StrCat(found->second, name.substr(found->first.size()));
  };
  return RemapSymbols(profile, MapFunctionNames(symbols, rename), jobs);
}

}  // namespace afdo
