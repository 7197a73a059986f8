#include "gcov_model/gcda/object_path.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <ranges>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace afdo {
namespace {

using Names = std::vector<absl::string_view>;

Names NamesOf(absl::string_view path) {
  Names names =
      absl::StrSplit(path, absl::ByAnyChar(kSeparators), absl::SkipEmpty());
  std::erase(names, ".");
  return names;
}

bool StartsName(absl::string_view path, size_t at) {
  return at == 0 || absl::StrContains(kSeparators, path[at - 1]);
}

// Replaces `from`, if `path` has it at `start` and a name after it.
std::optional<std::string> Replace(absl::string_view path, size_t start,
                                   const Names& from, absl::string_view to) {
  const Names names = NamesOf(path.substr(start));
  if (names.size() <= from.size() ||
      !std::equal(from.begin(), from.end(), names.begin())) {
    return std::nullopt;
  }
  const size_t first = names[0].data() - path.data();
  const size_t rest = names[from.size()].data() - path.data();
  const absl::string_view head = path.substr(0, start);
  const absl::string_view tail = path.substr(rest);
  if (NamesOf(to).empty()) return absl::StrCat(head, tail);
  if (!absl::StrContains(path.substr(start), '/') &&
      absl::StrContains(path.substr(start), '#')) {
    return absl::StrCat(path.substr(0, first), absl::StrJoin(NamesOf(to), "#"),
                        "#", tail);
  }
  if (absl::EndsWith(to, "#")) return absl::StrCat(head, to, tail);
  if (rest == 0 || path[rest - 1] == '/') return absl::StrCat(to, "/", tail);
  return absl::StrCat(to, path[rest - 2] == '/' ? "/#" : "#", tail);
}

}  // namespace

absl::string_view ObjectName(absl::string_view path) {
  return path.substr(path.find_last_of(kSeparators) + 1);
}

std::string Unfolded(absl::string_view path) {
  return absl::StrJoin(NamesOf(path), "/");
}

size_t SharedEnd(absl::string_view a, absl::string_view b) {
  size_t size =
      std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first -
      a.rbegin();
  while (size > 0 &&
         !(StartsName(a, a.size() - size) && StartsName(b, b.size() - size))) {
    --size;
  }
  return size;
}

bool AreOfTwoTargets(absl::string_view a, absl::string_view b) {
  const auto is_of_target = [](const Names& names) {
    return (!names.empty() && (absl::EndsWith(names.back(), ".dir") ||  // CMake
                               absl::EndsWith(names.back(), ".p") ||    // Meson
                               names.back() == ".libs")) ||   // Libtool
           (names.size() > 1 && names.end()[-2] == "_objs");  // Bazel
  };
  return is_of_target(NamesOf(a)) || is_of_target(NamesOf(b));
}

std::string MapObjectPath(
    absl::string_view path,
    const std::vector<std::pair<std::string, std::string>>& prefixes) {
  const size_t name = path.rfind('/') + 1;
  for (const auto& [from, to] : std::views::reverse(prefixes)) {
    std::optional<std::string> mapped = Replace(path, 0, NamesOf(from), to);
    if (!mapped && absl::StrContains(path.substr(name), '#'))
      mapped = Replace(path, name, NamesOf(from), to);
    if (!mapped) continue;
    return std::filesystem::path("/./" + *mapped)
        .lexically_normal()
        .relative_path();
  }
  return std::string(path);
}

}  // namespace afdo
