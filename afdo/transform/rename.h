#ifndef AFDO_TRANSFORM_RENAME_H_
#define AFDO_TRANSFORM_RENAME_H_

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "afdo/io/text_file.h"
#include "gcov_model/profile.h"

namespace re2 {
class RE2;
}

namespace afdo {

// Old prefixes and new. As for GCC, the last one that matches applies.
using PathPrefixMap = std::vector<std::pair<std::string, std::string>>;

absl::Status MapPaths(Profile& profile, const PathPrefixMap& prefixes,
                      int jobs);

// Old names and new. Each applies once, so two names can be swapped.
using Renames = absl::flat_hash_map<std::string, std::string>;

// Adds lines of "OLD NEW" to `renames`.
absl::Status ParseRenames(const std::vector<TextLine>& lines, Renames& renames);

// What they make of one name. A clone follows its function.
std::string Renamed(const Renames& renames, absl::string_view name);

// Replacements in mangled names, each applied to what those before it left.
class RenameRules {
 public:
  // "RE=REPLACEMENT", in which \1 is what the first group matched.
  absl::Status Add(absl::string_view text);
  // The rule that replaces the plain text `from`, between two pieces of a
  // pattern, by the plain text `to`.
  static std::string Quote(absl::string_view left, absl::string_view from,
                           absl::string_view right, absl::string_view to);

  bool empty() const { return rules_.empty(); }
  // A hash is no name, and stays as it is.
  std::string Apply(absl::string_view name) const;
  // Whether that changes a name, or any frame of a calling context.
  bool Changes(absl::string_view name) const;

 private:
  std::vector<std::pair<std::shared_ptr<const re2::RE2>, std::string>> rules_;
};

// Whether the change would find anything to change.
bool MatchesAny(const RenameRules& rules, const Profile& profile);
bool MatchesAny(const PathPrefixMap& prefixes, const Profile& profile);
bool MatchesAny(const Renames& renames, const Profile& profile);

// Renames at every depth and in call targets. Clones follow their function.
absl::Status RenameSymbols(Profile& profile, const Renames& renames, int jobs);

// Likewise. Fails if nothing would be left of a name.
absl::Status RenameByRules(Profile& profile, const RenameRules& rules,
                           int jobs);

// The same words for every kind of profile.
absl::Status NothingLeftOf(absl::string_view name);
std::string ChangesNoName(absl::string_view option);

}  // namespace afdo

#endif  // AFDO_TRANSFORM_RENAME_H_
