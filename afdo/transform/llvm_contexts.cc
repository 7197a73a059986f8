#include <utility>

#include "afdo/merge/remap.h"
#include "afdo/transform/namesakes.h"
#include "afdo/transform/prune.h"
#include "gcov_model/llvm_names.h"

namespace afdo {

bool DropAttributes(Profile& profile) {
  const bool any = HasAttributes(profile);
  profile.llvm.pre_inlined = false;
  for (Function& function : profile.functions) {
    for (BodyExtras& extras : function.extras) extras.attributes = 0;
  }
  return any;
}

absl::Status JoinContexts(Profile& profile, int jobs) {
  if (!std::exchange(profile.llvm.context_sensitive, false)) {
    return absl::OkStatus();
  }
  DropAttributes(profile);  // They were about one call each.
  SymbolTable& symbols = profile.symbols;
  for (Function& function : profile.functions) {
    function.records[0].set_symbol(
        symbols.Intern(LeafName(symbols.name(function.symbol()))));
  }
  RenameNamesakes(profile.functions, symbols);
  return JoinDuplicateFunctions(profile, jobs);
}

}  // namespace afdo
