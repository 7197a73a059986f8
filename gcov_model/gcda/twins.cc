#include "gcov_model/gcda/twins.h"

#include <algorithm>
#include <map>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/hash/hash.h"
#include "absl/strings/match.h"
#include "gcov_model/gcda/function_match.h"
#include "gcov_model/gcda/object_path.h"

namespace afdo {
namespace {

bool ShareAHolder(const HeldPath& a, const HeldPath& b) {
  if (a.holders.size() > b.holders.size()) return ShareAHolder(b, a);
  return std::ranges::any_of(a.holders, [&](uint32_t holder) {
    return std::ranges::binary_search(b.holders, holder);
  });
}

uint64_t HashOfFlow(const ObjectNotes& notes) {
  uint64_t hash = 0;
  for (const FunctionNotes& function : notes.functions)
    hash = absl::HashOf(hash, function.cfg_checksum, function.counted_arcs);
  return hash;
}

// The indexes of the paths whose name comes more than once, name by name.
std::vector<std::vector<size_t>> Namesakes(absl::Span<const HeldPath> paths) {
  absl::flat_hash_map<absl::string_view, size_t> firsts(paths.size());
  std::map<size_t, std::vector<size_t>> by_first;
  for (size_t i = 0; i < paths.size(); ++i) {
    const auto [first, is_new] = firsts.emplace(ObjectName(paths[i].path), i);
    if (is_new) continue;
    std::vector<size_t>& group = by_first[first->second];
    if (group.empty()) group.push_back(first->second);
    group.push_back(i);
  }
  std::vector<std::vector<size_t>> groups;
  groups.reserve(by_first.size());
  for (auto& [first, group] : by_first) groups.push_back(std::move(group));
  return groups;
}

class TwinFinder {
 public:
  TwinFinder(absl::Span<const HeldPath> paths, std::optional<uint32_t> fixed)
      : paths_(paths), fixed_(fixed) {
    for (const HeldPath& path : paths) {
      for (const uint32_t holder : path.holders) ++sizes_[holder];
    }
    // What all trees have tells nothing of where they were built.
    common_ = std::ranges::count_if(paths, [&](const HeldPath& path) {
      return path.holders.size() == sizes_.size();
    });
    for (const HeldPath& path : paths) {
      if (path.holders.size() == sizes_.size()) continue;
      for (const uint32_t holder : path.holders) {
        absl::string_view& start =
            starts_.emplace(holder, path.path).first->second;
        start = {
            start.begin(),
            static_cast<size_t>(std::ranges::mismatch(start, path.path).in1 -
                                start.begin())};
      }
    }
  }

  // Compares each with the first that has its flow, or else the first of all,
  // since placeholders hide a part of the flow.
  void Search(std::vector<size_t> namesakes, NotesReader read) {
    std::erase_if(namesakes, [&](size_t i) {
      return paths_[i].holders.size() == sizes_.size();
    });
    if (namesakes.size() < 2) return;
    std::ranges::stable_sort(namesakes, {}, [&](size_t i) {
      return std::pair(
          !fixed_ || !std::ranges::binary_search(paths_[i].holders, *fixed_),
          paths_[i].path.size());
    });
    std::vector<std::pair<size_t, ObjectNotes>> firsts;
    absl::flat_hash_map<uint64_t, size_t> by_flow;
    for (const size_t index : namesakes) {
      std::optional<ObjectNotes> notes = read(index);
      if (!notes) continue;
      const auto [known, is_new] =
          by_flow.emplace(HashOfFlow(*notes), firsts.size());
      if (!firsts.empty()) {
        const auto& [first, other] = firsts[is_new ? 0 : known->second];
        if (!IsSameCode(*notes, other)) {
          clashes_.insert(Unordered(RootsOf(first, index)));
        } else if (!ShareAHolder(paths_[first], paths_[index])) {
          Add(first, index, IsSameObject(*notes, other));
        }
      }
      if (is_new) firsts.emplace_back(index, *std::move(notes));
    }
  }

  // With `everywhere`, only if most of each tree is twins.
  std::optional<Twins> Result(bool everywhere) const {
    if (pairs_.empty()) return std::nullopt;
    const Pair& any = pairs_.begin()->second;
    Twins twins = {any.kept, any.moved, false, true};
    absl::flat_hash_set<uint32_t> repeated;
    Prefixes prefixes;
    bool joinable = true;
    for (const auto& [holders, pair] : pairs_) {
      const size_t smaller =
          std::min(sizes_.at(holders.first), sizes_.at(holders.second)) -
          common_;
      if (2 * pair.twins <= smaller && (everywhere || !AreCheckouts(pair)))
        continue;
      if (!twins.most) twins = {pair.kept, pair.moved, true, true};
      twins.all &= pair.twins >= smaller;
      joinable &= pair.joinable;
      prefixes.insert(pair.prefixes.begin(), pair.prefixes.end());
      repeated.insert({holders.first, holders.second});
    }
    if (everywhere && repeated.size() < sizes_.size()) return std::nullopt;
    if (!twins.most) {
      twins.all = false;
      joinable = any.joinable;
      prefixes = any.prefixes;
    }
    if (!joinable) return twins;
    for (auto [from, to] : prefixes) {
      // A path is mapped only once.
      if (const auto next = prefixes.find(to); next != prefixes.end())
        to = next->second;
      twins.prefixes.emplace_back(from, to);
    }
    return twins;
  }

 private:
  using Prefixes = std::map<absl::string_view, absl::string_view>;

  // The twins of two trees.
  struct Pair {
    size_t kept;
    size_t moved;
    size_t twins = 0;
    bool joinable = true;
    Prefixes prefixes;
  };

  using Roots = std::pair<absl::string_view, absl::string_view>;

  static Roots Unordered(Roots roots) {
    return std::minmax(roots.first, roots.second);
  }

  // What comes before the end that two paths share.
  Roots RootsOf(size_t first, size_t second) const {
    const absl::string_view a = paths_[first].path;
    const absl::string_view b = paths_[second].path;
    const size_t end = SharedEnd(a, b);
    return {a.substr(0, a.size() - end), b.substr(0, b.size() - end)};
  }

  // Jobs that each ran their own tests may share only a library. But each tree
  // then lies under one root, with the same directories and no clash below it.
  bool AreCheckouts(const Pair& pair) const {
    const Roots roots = RootsOf(pair.kept, pair.moved);
    const auto is_root = [&](absl::string_view root, const HeldPath& twin) {
      return absl::StartsWith(starts_.at(twin.holders[0]), root) &&
             twin.path.size() > root.size() + ObjectName(twin.path).size();
    };
    return is_root(roots.first, paths_[pair.kept]) &&
           is_root(roots.second, paths_[pair.moved]) &&
           !clashes_.contains(Unordered(roots));
  }

  void Add(size_t kept, size_t moved, bool same_object) {
    const absl::string_view old_path = paths_[moved].path;
    const absl::string_view new_path = paths_[kept].path;
    const auto [to, from] = RootsOf(kept, moved);
    if (AreOfTwoTargets(from, to)) return;
    Pair& pair = pairs_
                     .try_emplace(std::minmax(paths_[kept].holders[0],
                                              paths_[moved].holders[0]),
                                  Pair{kept, moved})
                     .first->second;
    ++pair.twins;
    pair.prefixes.emplace(from, to);
    const std::vector<std::pair<std::string, std::string>> map = {
        {std::string(from), std::string(to)}};
    pair.joinable &= same_object && MapObjectPath(old_path, map) == new_path &&
                     MapObjectPath(new_path, map) == new_path;
  }

  const absl::Span<const HeldPath> paths_;
  const std::optional<uint32_t> fixed_;
  absl::flat_hash_map<uint32_t, size_t> sizes_;  // Of each tree.
  size_t common_ = 0;
  // What each tree's own paths all start with.
  absl::flat_hash_map<uint32_t, absl::string_view> starts_;
  // Under these, one path has different code.
  absl::flat_hash_set<Roots> clashes_;
  std::map<std::pair<uint32_t, uint32_t>, Pair> pairs_;
};

}  // namespace

std::optional<Twins> FindTwinsAcross(absl::Span<const HeldPath> paths,
                                     std::optional<uint32_t> fixed,
                                     NotesReader read) {
  TwinFinder finder(paths, fixed);
  for (std::vector<size_t>& group : Namesakes(paths))
    finder.Search(std::move(group), read);
  return finder.Result(/*everywhere=*/false);
}

std::optional<Twins> FindTwinsWithin(absl::Span<const absl::string_view> paths,
                                     NotesReader read) {
  if (paths.empty()) return std::nullopt;
  // Each directory at the first fork counts as a tree, and so do its files.
  const size_t shared = std::ranges::mismatch(paths.front(), paths.back()).in1 -
                        paths.front().begin();
  const size_t fork =
      paths.front().substr(0, shared).find_last_of(kSeparators) + 1;
  absl::flat_hash_map<absl::string_view, uint32_t> branches;
  std::vector<HeldPath> held;
  held.reserve(paths.size());
  for (const absl::string_view path : paths) {
    const absl::string_view rest = path.substr(fork);
    const absl::string_view branch =
        rest.substr(0, rest.find_first_of(kSeparators) + 1);
    held.push_back(
        {path, {branches.emplace(branch, branches.size()).first->second}});
  }
  std::vector<std::vector<size_t>> groups = Namesakes(held);
  absl::flat_hash_set<uint32_t> with_namesakes;
  for (const std::vector<size_t>& group : groups) {
    for (const size_t i : group) with_namesakes.insert(held[i].holders[0]);
  }
  if (with_namesakes.size() < branches.size()) return std::nullopt;
  TwinFinder finder(held, std::nullopt);
  for (std::vector<size_t>& group : groups)
    finder.Search(std::move(group), read);
  return finder.Result(/*everywhere=*/true);
}

}  // namespace afdo
