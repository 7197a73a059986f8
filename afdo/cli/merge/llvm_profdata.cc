#include "afdo/cli/merge/peers.h"
#include "afdo/io/file.h"

namespace afdo {

OptionGroup LlvmProfdataOptions(MergeFlags& flags) {
  const auto format = [&flags](const char* name) {
    return OnSwitch(
        [&flags, name] { return ChooseFormat(name, flags.request.format); });
  };
  const auto kind = [&flags](Kind wanted) {
    return OnSwitch([&flags, wanted] {
      flags.request.kind = wanted;
      return absl::OkStatus();
    });
  };
  return {"As in llvm-profdata merge",
          {{{"sample"},
            "",
            "The inputs are sampled profiles.",
            kind(Kind::kSampled)},
           {{"instr"},
            "",
            "The inputs are LLVM instrumentation profiles.",
            kind(Kind::kInstr)},
           {{"text"}, "", "The same as --format=text.", format("text")},
           {{"binary"}, "", "The same as --format=binary.", format("binary")},
           {{"extbinary"},
            "",
            "The same as --format=extbinary.",
            format("extbinary")},
           {{"extbinary-write-vtable-type-prof", "keep-vtable-symbols"},
            "",
            "No effect: virtual tables are always kept.",
            OnSwitch([] { return absl::OkStatus(); })}}};
}

absl::Status TranslateLlvmProfdata(MergeFlags& flags) {
  MergeRequest& request = flags.request;
  if (flags.subcommand != "merge") return absl::OkStatus();
  request.shaping.keep_functions.set_scope(NamePatterns::kStored);
  request.shaping.drop_functions.set_scope(NamePatterns::kStored);
  if (request.output.empty() && (request.kind || request.format.format))
    request.output = std::string(kStandardStream);
  return absl::OkStatus();
}

}  // namespace afdo
