#include "gcov_model/clone_name.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

namespace afdo {
namespace {

// GCC 16 strips these if a number follows.
constexpr std::array<absl::string_view, 5> kStripped = {
    "isra", "constprop", "part", "lto_priv", "cold"};

// These too mark a copy of a function that is made after the profile is read.
constexpr std::array<absl::string_view, 7> kKept = {
    "llvm",        "__uniq",       "localalias", "clone",
    "specialized", "internalized", "__part"};

// Removes ".PIECE" from the end of `name`, and returns the piece.
absl::string_view TakeLastPiece(absl::string_view& name) {
  const size_t dot = name.rfind('.');
  if (dot == absl::string_view::npos || dot == 0) return "";
  const absl::string_view piece = name.substr(dot + 1);
  name = name.substr(0, dot);
  return piece;
}

// Removes ".WORD" or ".WORD.NUMBER".
std::pair<absl::string_view, bool> TakeLastSuffix(absl::string_view& name) {
  const absl::string_view piece = TakeLastPiece(name);
  const bool numbered =
      !piece.empty() && std::ranges::all_of(piece, absl::ascii_isdigit);
  return {numbered ? TakeLastPiece(name) : piece, numbered};
}

}  // namespace

absl::string_view WithoutGccSuffixes(absl::string_view name) {
  for (absl::string_view rest = name; absl::StrContains(name, '.');
       name = rest) {
    const auto [word, numbered] = TakeLastSuffix(rest);
    // LLVM's f.cold.1 is a function with lines of its own.
    if (word == "cold"
            ? numbered
            : word != "localalias" &&
                  (!numbered || !std::ranges::contains(kStripped, word)))
      break;
  }
  return name;
}

absl::string_view AliasedName(absl::string_view name) {
  absl::string_view rest = name;
  return absl::StrContains(name, '.') &&
                 TakeLastSuffix(rest).first == "localalias"
             ? rest
             : name;
}

CloneName SplitCloneName(absl::string_view name) {
  CloneName result = {name};
  if (name.find('.') == absl::string_view::npos) return result;
  std::string& reversed = result.stripped_suffixes;
  while (true) {
    absl::string_view rest = result.root;
    const auto [word, numbered] = TakeLastSuffix(rest);
    const bool stripped = std::ranges::contains(kStripped, word);
    if (!stripped && !std::ranges::contains(kKept, word)) break;
    if (stripped && numbered)
      reversed.append(result.root.rbegin(), result.root.rend() - rest.size());
    result.root = rest;
  }
  std::ranges::reverse(reversed);
  return result;
}

absl::string_view BeforeFirstDot(absl::string_view name) {
  const size_t dot = name.find('.');
  return dot == 0 ? name : name.substr(0, dot);
}

}  // namespace afdo
