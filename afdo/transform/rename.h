#ifndef AFDO_TRANSFORM_RENAME_H_
#define AFDO_TRANSFORM_RENAME_H_

#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "afdo/io/text_file.h"
#include "gcov_model/profile.h"

namespace afdo {

// Old prefixes and new. As for GCC, the last one that matches applies.
using PathPrefixMap = std::vector<std::pair<std::string, std::string>>;

absl::Status MapPaths(Profile& profile, const PathPrefixMap& prefixes,
                      int jobs);

// Old names and new. Each applies once, so two names can be swapped.
using Renames = absl::flat_hash_map<std::string, std::string>;

// Adds lines of "OLD NEW" to `renames`.
absl::Status ParseRenames(const std::vector<TextLine>& lines, Renames& renames);

// Whether MapPaths() or RenameSymbols() would find anything to change.
bool MatchesAny(const PathPrefixMap& prefixes, const Profile& profile);
bool MatchesAny(const Renames& renames, const Profile& profile);

// Renames at every depth and in call targets. Clones follow their function.
absl::Status RenameSymbols(Profile& profile, const Renames& renames, int jobs);

}  // namespace afdo

#endif  // AFDO_TRANSFORM_RENAME_H_
