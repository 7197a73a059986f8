#include <algorithm>

#include "absl/strings/match.h"
#include "afdo/cli/merge/peers.h"

namespace afdo {
namespace {

// It may have a target's prefix, or a version after it.
bool IsCalled(const MergeFlags& flags, absl::string_view name) {
  return absl::StrContains(flags.program, name);
}

bool IsCreator(const MergeFlags& flags) {
  return IsCalled(flags, "create_gcov") || IsCalled(flags, "create_llvm_prof");
}

}  // namespace

void AddCreateGcovOptions(MergeFlags& flags, Command& command) {
  if (!IsCreator(flags)) return;
  MergeRequest& request = flags.request;
  RecordingOptions& recordings = request.options.recordings;
  OptionGroup own = {
      "As in create_gcov and create_llvm_prof",
      {{{"binary"},
        "ELF",
        "The same as --program.",
        AppendText(recordings.programs)},
       {{"profile"},
        "FILE",
        "A recording. The default is perf.data.",
        [&](absl::string_view path) {
          request.inputs.push_back({.path = std::string(path)});
          return absl::OkStatus();
        }},
       {{"profiler"},
        "FORM",
        "No effect: perf and text are told by their content.",
        [](absl::string_view text) {
          return ParseChoice(text, {"perf", "text"}).status();
        }},
       {{"gcov", "out"}, "FILE", "The same as -o.", SetText(request.output)},
       {{"use_lbr"},
        "",
        "Use branch stacks where there are any, as is the default.",
        SetSwitch(recordings.choice.use_branch_stacks)},
       {{"use_discriminator_encoding"},
        "",
        "No effect: the program shows how its discriminators are encoded.",
        OnSwitch(absl::OkStatus)}}};
  // Other peers mean something else by some of these names.
  for (OptionGroup& group : command.groups) {
    std::erase_if(group.options, [&](const Option& other) {
      return std::ranges::any_of(own.options, [&](const Option& option) {
        return std::ranges::contains(option.names, other.names[0]);
      });
    });
  }
  command.groups.push_back(std::move(own));
}

absl::Status TranslateCreateGcov(MergeFlags& flags) {
  if (!IsCreator(flags)) return absl::OkStatus();
  MergeRequest& request = flags.request;
  if (request.inputs.empty()) request.inputs.push_back({.path = "perf.data"});
  if (IsCalled(flags, "create_gcov")) {
    // GCC's Makefiles ask each recording for each of their compilers.
    request.allow_empty = request.options.recordings.allow_absence = true;
    if (request.output.empty()) request.output = "fbdata.afdo";
    return ChooseCompiler(Compiler::kGcc, request.format);
  }
  return request.format.format || request.format.compiler
             ? absl::OkStatus()
             : ChooseFormat("text", request.format);
}

}  // namespace afdo
