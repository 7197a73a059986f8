#include <utility>

#include "afdo/merge/remap.h"
#include "afdo/transform/prune.h"
#include "gcov_model/llvm_names.h"

namespace afdo {

bool DropAttributes(Profile& profile) {
  bool any = std::exchange(profile.llvm.pre_inlined, false);
  for (Function& function : profile.functions) {
    for (BodyExtras& extras : function.extras) {
      any |= std::exchange(extras.attributes, 0) != 0;
    }
  }
  return any;
}

absl::Status JoinContexts(Profile& profile, int jobs) {
  if (!std::exchange(profile.llvm.context_sensitive, false)) {
    return absl::OkStatus();
  }
  DropAttributes(profile);  // They were about one call each.
  std::vector<SymbolId> map = IdentityMap(profile.symbols);
  for (SymbolId& id : map) {
    id = profile.symbols.Intern(LeafName(profile.symbols.name(id)));
  }
  return RemapSymbols(profile, map, jobs);
}

}  // namespace afdo
