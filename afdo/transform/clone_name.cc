#include "afdo/transform/clone_name.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"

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

}  // namespace

CloneName SplitCloneName(absl::string_view name) {
  CloneName result = {name};
  if (name.find('.') == absl::string_view::npos) return result;
  std::string& reversed = result.stripped_suffixes;
  while (true) {
    absl::string_view rest = result.root;
    absl::string_view word = TakeLastPiece(rest);
    const bool numbered =
        !word.empty() && std::ranges::all_of(word, absl::ascii_isdigit);
    if (numbered) word = TakeLastPiece(rest);
    const bool stripped = std::ranges::count(kStripped, word) != 0;
    if (!stripped && std::ranges::count(kKept, word) == 0) break;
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
