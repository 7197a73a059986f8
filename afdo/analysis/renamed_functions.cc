#include "afdo/analysis/renamed_functions.h"

#include <algorithm>
#include <map>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "afdo/analysis/function_shapes.h"
#include "afdo/analysis/name_parts.h"
#include "afdo/base/demangle.h"
#include "afdo/transform/rename.h"
#include "gcov_model/clone_name.h"
#include "gcov_model/llvm_names.h"

namespace afdo {
namespace {

// Whether an option or a line of a file can hold the name.
bool IsPlainName(absl::string_view name) {
  return !name.empty() && name[0] != '#' && !IsHashedName(name) &&
         std::ranges::all_of(
             name, [](char c) { return c > ' ' && c < 0x7f && c != '='; });
}

// Values for --rename that would each turn `from` into `to`.
std::vector<std::string> RulesFor(absl::string_view from,
                                  absl::string_view to) {
  if (!IsPlainName(from) || !IsPlainName(to)) return {};
  const size_t same_end =
      std::mismatch(from.rbegin(), from.rend(), to.rbegin(), to.rend()).first -
      from.rbegin();
  from.remove_suffix(same_end);
  to.remove_suffix(same_end);
  // A prefix that was added must not be added to a name that has it.
  if (from.empty()) return {RenameRules::Quote("^(?:", to, ")?", to)};
  const size_t same = std::ranges::mismatch(from, to).in1 - from.begin();
  std::vector<std::string> rules;
  // A small change needs some of what is before it to be told from others.
  for (const size_t context : {0, 3, 8}) {
    const size_t start = same - std::min(same, context);
    if (start == from.size()) continue;
    rules.push_back(
        RenameRules::Quote(start == 0 ? "^" : "", from.substr(start),
                           same_end == 0 ? "$" : "", to.substr(start)));
    if (start == 0) break;
  }
  return rules;
}

// Whether each symbol is in any record.
std::vector<bool> UsedSymbols(const Profile& profile, size_t symbol_count) {
  std::vector<bool> used(symbol_count);
  for (const Function& function : profile.functions) {
    for (const Record& record : function.records) {
      if (!record.is_position()) used[record.symbol()] = true;
    }
  }
  return used;
}

class RuleFinder {
 public:
  RuleFinder(const SymbolTable& symbols, const Profile& after)
      : symbols_(symbols), after_(after) {}

  // The rule that explains most pairs, if it explains two and does no harm.
  std::string Find(const std::vector<ShapeMatch>& matches) const {
    constexpr size_t kMostTries = 8;
    std::map<std::string, size_t> votes;
    for (const ShapeMatch& match : matches) {
      for (const std::string& rule :
           RulesFor(symbols_.name(match.before), symbols_.name(match.after)))
        ++votes[rule];
    }
    std::vector<std::pair<std::string, size_t>> ranked(votes.begin(),
                                                       votes.end());
    // Of equals, the longest is the least likely to match by chance.
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& vote) {
      return std::pair(vote.second, vote.first.size());
    });
    ranked.resize(std::min(ranked.size(), kMostTries));
    for (const auto& [rule, count] : ranked) {
      if (count > 1 && IsHarmless(rule)) return rule;
    }
    return "";
  }

  std::string RuleForOne(const RenamedFunction& pair) const {
    const absl::string_view from = symbols_.name(pair.before);
    const absl::string_view to = symbols_.name(pair.after);
    const std::string rule = RenameRules::Quote("^", from, "$", to);
    return IsPlainName(from) && IsPlainName(to) && IsHarmless(rule) ? rule : "";
  }

 private:
  bool IsHarmless(const std::string& rule) const {
    RenameRules rules;
    if (!rules.Add(rule).ok()) return false;
    const std::vector<bool> used = UsedSymbols(after_, symbols_.size());
    for (SymbolId id = 0; id < used.size(); ++id) {
      if (used[id] && rules.Changes(symbols_.name(id))) return false;
    }
    return true;
  }

  const SymbolTable& symbols_;
  const Profile& after_;
};

// The symbols of each side that are yet to be paired.
class Unpaired {
 public:
  Unpaired(const SymbolTable& symbols, absl::Span<const SymbolId> gone,
           absl::Span<const SymbolId> added,
           std::vector<RenamedFunction>& pairs)
      : symbols_(symbols),
        gone_(gone.begin(), gone.end()),
        added_(added.begin(), added.end()),
        pairs_(pairs) {}

  bool IsOpen(SymbolId before, SymbolId after) const {
    return gone_.contains(before) && added_.contains(after);
  }

  void Pair(RenamedFunction pair) {
    gone_.erase(pair.before);
    added_.erase(pair.after);
    pairs_.push_back(pair);
  }

  void PairByRule(const std::string& rule) {
    RenameRules rules;
    if (rule.empty() || !rules.Add(rule).ok()) return;
    PairByKey([&](absl::string_view name) { return rules.Apply(name); }, true);
  }

  // Rust's names have hashes that change with each build, and are not spelled.
  void PairBySpelling() {
    PairByKey(
        [](absl::string_view name) {
          return absl::StartsWith(name, "_R") ? Demangle(name)
                                              : std::string(name);
        },
        false);
  }

 private:
  // Where just one symbol of each side has the key.
  void PairByKey(absl::FunctionRef<std::string(absl::string_view)> key_of,
                 bool by_rule) {
    if (gone_.empty() || added_.empty()) return;
    absl::flat_hash_map<std::pair<std::string, FileId>,
                        std::array<std::vector<SymbolId>, 2>>
        by_key;
    for (const int side : {0, 1}) {
      for (const SymbolId id : side == 0 ? gone_ : added_)
        by_key[{key_of(symbols_.name(id)), symbols_.file(id)}][side].push_back(
            id);
    }
    for (const auto& [key, ids] : by_key) {
      if (ids[0].size() == 1 && ids[1].size() == 1)
        Pair({ids[0][0], ids[1][0], by_rule});
    }
  }

  const SymbolTable& symbols_;
  absl::flat_hash_set<SymbolId> gone_;
  absl::flat_hash_set<SymbolId> added_;
  std::vector<RenamedFunction>& pairs_;
};

bool SeemsRenamed(const ShapeMatch& match, const SymbolTable& symbols) {
  const absl::string_view from = symbols.name(match.before);
  const absl::string_view to = symbols.name(match.after);
  const std::string was = Demangle(from);
  const std::string is = Demangle(to);
  const std::vector<std::string> old_scopes = NameParts(was).Scopes();
  const std::vector<std::string> new_scopes = NameParts(is).Scopes();
  if (old_scopes.empty() || new_scopes.empty()) return match.is_certain;
  // A C++ template's instances have one shape, as do a class's destructors.
  if (absl::StartsWith(from, "_Z") && old_scopes == new_scopes &&
      BeforeFirstDot(from) != BeforeFirstDot(to) &&
      (was == is || absl::StrContains(was, '<')))
    return false;
  return match.is_certain || old_scopes.back() == new_scopes.back();
}

void PairCallees(const Profile& before, const Profile& after,
                 Renaming& renaming) {
  const SymbolTable& symbols = before.symbols;
  std::vector<bool> was = UsedSymbols(before, symbols.size());
  std::vector<bool> is = UsedSymbols(after, symbols.size());
  for (const RenamedFunction& pair : renaming.functions)
    was[pair.before] = is[pair.before] = was[pair.after] = is[pair.after] =
        true;
  std::vector<SymbolId> gone;
  std::vector<SymbolId> added;
  for (SymbolId id = 0; id < symbols.size(); ++id) {
    if (was[id] != is[id]) (was[id] ? gone : added).push_back(id);
  }
  Unpaired callees(symbols, gone, added, renaming.callees);
  callees.PairByRule(renaming.rule);
  callees.PairBySpelling();
  std::ranges::sort(renaming.callees, [&](const auto& a, const auto& b) {
    return symbols.Less(a.before, b.before);
  });
}

}  // namespace

Renaming FindRenamed(const Profile& before, const Profile& after,
                     absl::Span<const SymbolId> gone,
                     absl::Span<const SymbolId> added) {
  const SymbolTable& symbols = before.symbols;
  std::vector<ShapeMatch> matches = MatchShapes(before, after, gone, added);
  // Those have only moved to another file.
  std::erase_if(matches, [&](const ShapeMatch& match) {
    return symbols.name(match.before) == symbols.name(match.after);
  });
  const RuleFinder finder(symbols, after);
  Renaming renaming = {.rule = finder.Find(matches)};
  Unpaired functions(symbols, gone, added, renaming.functions);
  functions.PairByRule(renaming.rule);
  if (renaming.functions.empty()) renaming.rule.clear();
  functions.PairBySpelling();
  for (const ShapeMatch& match : matches) {
    if (functions.IsOpen(match.before, match.after) &&
        SeemsRenamed(match, symbols))
      functions.Pair({match.before, match.after});
  }
  if (renaming.functions.size() == 1 && renaming.rule.empty()) {
    RenamedFunction& only = renaming.functions[0];
    renaming.rule = finder.RuleForOne(only);
    only.by_rule = !renaming.rule.empty();
  }
  if (!renaming.functions.empty()) PairCallees(before, after, renaming);
  return renaming;
}

std::string RenameFileOf(const Renaming& renaming, const SymbolTable& symbols) {
  std::map<absl::string_view, absl::string_view> lines;
  for (const RenamedFunction& pair : renaming.All()) {
    const absl::string_view from = LeafName(symbols.name(pair.before));
    const absl::string_view to = LeafName(symbols.name(pair.after));
    if (from != to) lines.emplace(from, to);
  }
  std::string text;
  for (const auto& [from, to] : lines) {
    const auto fits = [](absl::string_view name) {
      return IsPlainName(name) || IsHashedName(name);
    };
    if (fits(from) && fits(to)) absl::StrAppend(&text, from, " ", to, "\n");
  }
  return text;
}

}  // namespace afdo
