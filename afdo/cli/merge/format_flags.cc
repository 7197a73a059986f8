#include <array>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/cli/merge/merge_command.h"
#include "gcov_model/instr/versions.h"

namespace afdo {
namespace {

template <typename Choice>
absl::Status ChooseOnce(Choice choice, std::optional<Choice>& chosen) {
  if (std::exchange(chosen, choice).value_or(choice) == choice)
    return absl::OkStatus();
  return absl::InvalidArgumentError("another format was chosen already");
}

absl::Status ChooseGcovVersion(absl::string_view text, FormatOptions& format) {
  const std::optional<Format> version =
      absl::EqualsIgnoreCase(text, "legacy")
          ? Format::kGcovLegacy
          : GcovFormatOfVersion(ParseInteger(text, 0, UINT32_MAX).value_or(0));
  if (!version)
    return absl::InvalidArgumentError(
        absl::StrCat("'", text, "' is not 1, 2, 3 or legacy (0x3430372a)"));
  if (format.format && IsGcov(*format.format)) format.format.reset();
  return ChooseOnce(*version, format.format);
}

}  // namespace

absl::Status ChooseCompiler(Compiler compiler, FormatOptions& format) {
  return ChooseOnce(compiler, format.compiler);
}

absl::Status ChooseFormat(absl::string_view name, FormatOptions& format) {
  constexpr std::array kFormats = {Format::kLlvmText, Format::kLlvmBinary,
                                   Format::kLlvmExtBinary};
  AFDO_ASSIGN_OR_RETURN(
      const size_t choice,
      ParseChoice(name, {"gcov", "text", "binary", "extbinary"}));
  return choice == 0 ? ChooseCompiler(Compiler::kGcc, format)
                     : ChooseOnce(kFormats[choice - 1], format.format);
}

void AddFormatOptions(MergeRequest& request, Command& command) {
  FormatOptions& format = request.format;
  command.groups.push_back(
      {"Format of a sampled profile",
       {{{"format"},
         "FORMAT",
         "Write gcov for GCC, or text, binary or extbinary for Clang, "
         "converting if need be. The default is the inputs' format.",
         [&](absl::string_view text) { return ChooseFormat(text, format); }},
        {{"gcov_version"},
         "N",
         "Write version 1 (GCC 7 to 11), 2 (GCC 12 to 15), 3 (GCC 16) or "
         "legacy. The default is the newest among the inputs.",
         [&](absl::string_view text) {
           return ChooseGcovVersion(text, format);
         }},
        {{"gcc"},
         "N",
         "Write the version that GCC N reads, and work around that compiler's "
         "faults.",
         SetInteger(request.shaping.gcc, kOldestGcc, kNewestGcc)},
        {{"verbatim"},
         "",
         "Write the exact sum, even where GCC would misread it.",
         OnSwitch([&] {
           request.shaping.fit = false;
           return absl::OkStatus();
         })},
        {{"use-md5"},
         "",
         "Write extbinary with MD5 hashes in place of names.",
         SetSwitch(format.use_md5)},
        {{"compress-all-sections"},
         "",
         "Write extbinary with compressed sections.",
         SetSwitch(format.compress_sections)},
        {{"split-layout"},
         "",
         "Write extbinary with a section of their own for functions that have "
         "nothing inlined, which ThinLTO's back end can skip.",
         SetSwitch(format.split_layout)},
        {{"gen-partial-profile"},
         "",
         "Write extbinary that says that functions without samples need not be "
         "cold.",
         SetSwitch(format.partial)},
        {{"drop-profile-symbol-list"},
         "",
         "Leave out LLVM inputs' lists of the program's functions.",
         SetSwitch(format.drop_symbol_list)},
        {{"profile-isfs"},
         "",
         "Take LLVM inputs to have flow-sensitive discriminators, which text "
         "and binary cannot say.",
         SetSwitch(format.assume_flow_sensitive)}}});
  command.groups.push_back(
      {"LLVM instrumentation profiles, which also take --text, --function and "
       "--no-function",
       {{{"llvm"},
         "N",
         "Write the indexed version that release N of Clang or llvm-cov uses. "
         "The default is one for the compiler that wrote the inputs.",
         SetInteger(format.llvm, instr::kOldestLlvm, instr::kLargestLlvm)},
        {{"sparse"},
         "",
         "Leave out functions that never ran. This suits coverage, but a "
         "compiler could no longer tell that they are cold.",
         SetSwitch(format.sparse)}}});
}

}  // namespace afdo
