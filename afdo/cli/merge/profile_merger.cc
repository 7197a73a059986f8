#include "afdo/cli/merge/peers.h"

namespace afdo {

OptionGroup ProfileMergerOptions(MergeFlags& flags) {
  MergeRequest& request = flags.request;
  return {"As in profile_merger",
          {{{"is_llvm"},
            "",
            "Write one of LLVM's formats, whatever the inputs are.",
            OnSwitch([&] {
              return ChooseCompiler(Compiler::kLlvm, request.format);
            })},
           {{"strip_symbols_regex"},
            "RE",
            "The same as --no-function.",
            AddPattern(request.shaping.drop_functions)}}};
}

}  // namespace afdo
