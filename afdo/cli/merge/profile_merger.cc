#include "afdo/base/status_macros.h"
#include "afdo/cli/merge/peers.h"

namespace afdo {

OptionGroup ProfileMergerOptions(MergeFlags& flags) {
  MergeRequest& request = flags.request;
  FormatOptions& format = request.format;
  request.shaping.strip_functions.set_scope(NamePatterns::kWholeStored);
  const auto unless_off = [](const std::function<absl::Status()>& act) {
    return [act](absl::string_view text) {
      bool on = false;
      AFDO_RETURN_IF_ERROR(SetSwitch(on)(text));
      return on ? absl::OkStatus() : act();
    };
  };
  return {
      "As in profile_merger",
      {{{"is_llvm"},
        "",
        "Write one of LLVM's formats, whatever the inputs are.",
        OnSwitch([&] { return ChooseCompiler(Compiler::kLlvm, format); })},
       {{"strip_symbols_regex"},
        "RE",
        "After flattening, drop functions whose whole mangled name RE matches.",
        AddPattern(request.shaping.strip_functions)},
       {{"compress"},
        "",
        "The same as --compress-all-sections.",
        SetSwitch(format.compress_sections)},
       {{"partial_profile"},
        "",
        "The same as --gen-partial-profile.",
        SetSwitch(format.partial)},
       {{"use_fs_discriminator"},
        "",
        "The same as --profile-isfs.",
        SetSwitch(format.assume_flow_sensitive)},
       {{"include_symbol_list"},
        "",
        "Keep LLVM's symbol lists, as is the default here.",
        unless_off([&] {
          format.drop_symbol_list = true;
          return absl::OkStatus();
        })},
       {{"merge_special_syms"},
        "",
        "Merge every function by the same rules, as we always do.",
        unless_off([] {
          return absl::InvalidArgumentError(
              "it cannot be turned off; use --no-function");
        })},
       {{"use_lbr"},
        "",
        "It changes nothing in a merge.",
        OnSwitch(absl::OkStatus)}}};
}

absl::Status TranslateProfileMerger(MergeFlags& flags) {
  if (flags.program == "profile_merger" && flags.request.output.empty())
    flags.request.output = "fbdata.afdo";
  return absl::OkStatus();
}

}  // namespace afdo
