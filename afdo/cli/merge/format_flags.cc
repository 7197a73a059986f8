#include "afdo/cli/merge/format_flags.h"

#include <array>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"

namespace afdo {
namespace {

absl::StatusOr<Format> ParseGcovVersion(absl::string_view text) {
  if (absl::EqualsIgnoreCase(text, "legacy")) return Format::kGcovLegacy;
  const std::optional<Format> format =
      GcovFormatOfVersion(ParseInteger(text, 0, UINT32_MAX).value_or(0));
  if (format.has_value()) return *format;
  return absl::InvalidArgumentError(
      absl::StrCat("'", text, "' is not 1, 2, 3 or legacy (0x3430372a)"));
}

absl::Status ChooseFormat(absl::string_view name, FormatFlags& flags) {
  constexpr std::array kFormats = {Format::kGcov3, Format::kLlvmText,
                                   Format::kLlvmBinary, Format::kLlvmExtBinary};
  AFDO_ASSIGN_OR_RETURN(
      const size_t choice,
      ParseChoice(name, {"gcov", "text", "binary", "extbinary"}));
  if (flags.format.value_or(kFormats[choice]) != kFormats[choice]) {
    return absl::InvalidArgumentError("another format was chosen already");
  }
  flags.format = kFormats[choice];
  return absl::OkStatus();
}

// llvm-profdata has a switch for each format.
Option FormatSwitch(absl::string_view name, absl::string_view help,
                    FormatFlags& flags) {
  return {{name}, "", help, [name, &flags](absl::string_view text) {
            bool chosen = false;
            AFDO_RETURN_IF_ERROR(SetSwitch(chosen)(text));
            return chosen ? ChooseFormat(name, flags) : absl::OkStatus();
          }};
}

OptionGroup LlvmOptions(FormatFlags& flags) {
  return {
      "LLVM sample profiles",
      {{{"use-md5"},
        "",
        "Write extbinary with MD5 hashes in place of names.",
        SetSwitch(flags.use_md5)},
       {{"compress-all-sections"},
        "",
        "Write extbinary with compressed sections.",
        SetSwitch(flags.compress_sections)},
       {{"gen-partial-profile"},
        "",
        "Write extbinary that says that functions without samples need not be "
        "cold.",
        SetSwitch(flags.partial)},
       {{"drop-profile-symbol-list"},
        "",
        "Leave out the inputs' lists of the program's functions.",
        SetSwitch(flags.drop_symbol_list)},
       {{"profile-isfs"},
        "",
        "Take LLVM inputs to have flow-sensitive discriminators, which text "
        "and binary cannot say.",
        SetSwitch(flags.flow_sensitive)},
       FormatSwitch("text", "The same as --format=text.", flags),
       FormatSwitch("binary", "The same as --format=binary.", flags),
       FormatSwitch("extbinary", "The same as --format=extbinary.", flags),
       {{"is_llvm"},
        "",
        "Write one of LLVM's formats, whatever the inputs are.",
        SetSwitch(flags.is_llvm)},
       {{"sample"},
        "",
        "Accepted for llvm-profdata's scripts; it changes nothing.",
        [](absl::string_view) { return absl::OkStatus(); }}}};
}

}  // namespace

void AddFormatOptions(FormatFlags& flags, Command& command) {
  command.groups.push_back(
      {"Format of a sampled profile",
       {{{"format"},
         "FORMAT",
         "Write gcov for GCC, or text, binary or extbinary for Clang, "
         "converting if need be. The default is the inputs' format.",
         [&](absl::string_view text) { return ChooseFormat(text, flags); }},
        {{"gcov_version"},
         "N",
         "Write version 1 (GCC 7 to 11), 2 (GCC 12 to 15), 3 (GCC 16) or "
         "legacy. The default is the newest among the inputs.",
         [&](absl::string_view text) {
           AFDO_ASSIGN_OR_RETURN(flags.gcov_format, ParseGcovVersion(text));
           return absl::OkStatus();
         }},
        {{"gcc"},
         "N",
         "Write the version that GCC N reads, and work around that compiler's "
         "faults.",
         SetInteger(flags.gcc, kOldestGcc, kNewestGcc)},
        {{"verbatim"},
         "",
         "Write the exact sum, even where GCC would misread it.",
         SetSwitch(flags.verbatim)}}});
  command.groups.push_back(LlvmOptions(flags));
}

}  // namespace afdo
