#ifndef AFDO_ANALYSIS_RENAMED_FUNCTIONS_H_
#define AFDO_ANALYSIS_RENAMED_FUNCTIONS_H_

#include <string>
#include <vector>

#include "absl/types/span.h"
#include "gcov_model/profile.h"

namespace afdo {

struct RenamedFunction {
  SymbolId before;
  SymbolId after;
  bool by_rule = false;
};

struct Renaming {
  std::vector<RenamedFunction> All() const {
    std::vector<RenamedFunction> all = functions;
    all.insert(all.end(), callees.begin(), callees.end());
    return all;
  }

  std::vector<RenamedFunction> functions;
  // Those that a side only inlines or calls, which their names alone pair.
  std::vector<RenamedFunction> callees;
  // A value for --rename that joins those `by_rule`, and changes no name that
  // the second profile has. Empty if there is none.
  std::string rule;
};

// Pairs the functions that are `gone` with those `added` that have their shape:
// about the same counts at the same places, whatever is inlined there. If names
// changed in one way, or are spelled alike, that pairs them too. The
// records of both profiles refer to the symbols of `before`.
Renaming FindRenamed(const Profile& before, const Profile& after,
                     absl::Span<const SymbolId> gone,
                     absl::Span<const SymbolId> added);

// The text of a --rename-file.
std::string RenameFileOf(const Renaming& renaming, const SymbolTable& symbols);

}  // namespace afdo

#endif  // AFDO_ANALYSIS_RENAMED_FUNCTIONS_H_
