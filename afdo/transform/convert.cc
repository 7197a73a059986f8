#include "afdo/transform/convert.h"

#include "afdo/base/status_macros.h"
#include "afdo/merge/remap.h"

namespace afdo {
namespace {

absl::Status DropFiles(Profile& profile, int jobs) {
  SymbolTable& symbols = profile.symbols;
  std::vector<Name> names(symbols.size());
  for (SymbolId id = 0; id < names.size(); ++id)
    names[id] = {symbols.name(id), kNoFile};
  std::vector<SymbolId> map(names.size());
  symbols.Intern(names, map.data());
  return RemapSymbols(profile, map, jobs);
}

}  // namespace

absl::StatusOr<std::vector<std::string>> Convert(Profile& profile, Format from,
                                                 Format to, int jobs) {
  std::vector<std::string> losses;
  if (HasFiles(from) && !HasFiles(to))
    AFDO_RETURN_IF_ERROR(DropFiles(profile, jobs));
  return losses;
}

}  // namespace afdo
