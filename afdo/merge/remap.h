#ifndef AFDO_MERGE_REMAP_H_
#define AFDO_MERGE_REMAP_H_

// Public: see docs/library.md.

#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "gcov_model/profile.h"
#include "gcov_model/weight.h"

namespace afdo {

// The map that changes nothing, for a caller to change.
std::vector<SymbolId> IdentityMap(const SymbolTable& symbols);

// Replaces each symbol `id` by `map[id]`, everywhere, and merges what then
// coincides. No count is lost.
absl::Status RemapSymbols(Profile& profile, absl::Span<const SymbolId> map,
                          int jobs);

// The same, with a map of its own for inlined bodies.
absl::Status RemapSymbols(Profile& profile, absl::Span<const SymbolId> map,
                          absl::Span<const SymbolId> inlined_map, int jobs);

// Moves each symbol to the file `map[file]`, and merges what then coincides.
absl::Status RemapFiles(Profile& profile, absl::Span<const FileId> map,
                        int jobs);

// Gives the records of `profile` the ids that `symbols` has for them. Threads
// may do so together. Ids that `then` covers are replaced by their entries.
void MoveToTable(Profile& profile, SymbolTable& symbols, int jobs,
                 absl::Span<const SymbolId> then = {});

// Joins the symbols that differ only in their file.
absl::Status DropFiles(Profile& profile, int jobs);

// Merges the records of a function that a change has made coincide.
absl::Status JoinDuplicateRecords(Function& function);

// Merges the functions that have the same symbol.
absl::Status JoinDuplicateFunctions(Profile& profile, int jobs);

// Adds `from`, which has symbols of its own, to `into`, by the rules of a
// merge. A series of calls rounds as one merge would. After an error nothing is
// added.
absl::Status AddProfile(const Profile& from, Weight weight, Profile& into,
                        int jobs = 1);

}  // namespace afdo

#endif  // AFDO_MERGE_REMAP_H_
