#include "afdo/cli/merge/format_flags.h"

#include <array>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/transform/convert.h"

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

// As much as the flags say. The inputs decide the rest.
struct Request {
  std::optional<Family> family;
  std::optional<Format> format;
};

absl::StatusOr<Request> RequestOf(const FormatFlags& flags) {
  std::optional<Format> version = flags.gcov_format;
  if (flags.gcc.has_value()) {
    version = FormatForGcc(*flags.gcc);
    if (flags.gcov_format.value_or(*version) != version) {
      return absl::InvalidArgumentError(absl::StrCat(
          "--gcc ", *flags.gcc, " reads ", FormatName(*version),
          ", but --gcov_version asks for ", FormatName(*flags.gcov_format)));
    }
  }
  const bool gcov = version.has_value() || flags.format == Format::kGcov3;
  const bool llvm = flags.is_llvm || flags.format > Format::kGcov3;
  if (gcov && llvm) {
    return absl::InvalidArgumentError(absl::StrCat(
        flags.gcc.has_value() ? "--gcc"
        : version.has_value() ? "--gcov_version"
                              : "--format=gcov",
        " asks for a GCC profile, but ",
        flags.is_llvm ? "--is_llvm" : "--format", " for an LLVM one"));
  }
  if (gcov) return Request{Family::kGcc, version};
  return llvm ? Request{Family::kLlvm, flags.format} : Request{};
}

// The first option given that only extbinary can obey, or null.
const char* ExtBinaryOption(const FormatFlags& flags) {
  if (flags.use_md5) return "--use-md5";
  if (flags.compress_sections) return "--compress-all-sections";
  return flags.partial ? "--gen-partial-profile" : nullptr;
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
         SetInteger(flags.gcc, 7, 16)},
        {{"verbatim"},
         "",
         "Write the exact sum, even where GCC would misread it.",
         SetSwitch(flags.verbatim)}}});
  command.groups.push_back(LlvmOptions(flags));
}

absl::StatusOr<Merged> MergeForFormat(const FormatFlags& flags,
                                      std::vector<MergeInput>& inputs,
                                      const MergeOptions& options,
                                      std::vector<std::string>& warnings) {
  AFDO_ASSIGN_OR_RETURN(const Request request, RequestOf(flags));
  AFDO_ASSIGN_OR_RETURN(
      MergedProfile merged,
      MergeFiles(inputs, options, {request.family, flags.flow_sensitive}));
  warnings.insert(warnings.end(), merged.warnings.begin(),
                  merged.warnings.end());

  Format to = request.format.value_or(merged.format.value_or(Format::kGcov3));
  if (const char* option = ExtBinaryOption(flags)) {
    if (!IsGcov(to) && !request.format.has_value()) to = Format::kLlvmExtBinary;
    if (to != Format::kLlvmExtBinary) {
      warnings.push_back(absl::StrCat(option, " is ignored: the output is ",
                                      FormatName(to), ", not extbinary"));
    }
  }
  LlvmTraits& traits = merged.profile.llvm;
  traits.partial |= flags.partial && to == Format::kLlvmExtBinary;
  if (flags.drop_symbol_list) traits.symbol_list = nullptr;

  AFDO_ASSIGN_OR_RETURN(const std::vector<std::string> losses,
                        Convert(merged, to, options.jobs));
  warnings.insert(warnings.end(), losses.begin(), losses.end());
  if (to == Format::kGcovLegacy) {
    warnings.emplace_back(
        "the output is in the legacy format, which GCC 7 and later will not "
        "read; name your compiler with --gcc N, or use --gcov_version 1, 2 or "
        "3");
  }
  return Merged{std::move(merged.profile),
                {.format = to,
                 .jobs = options.jobs,
                 .hash_names = flags.use_md5,
                 .compress_sections = flags.compress_sections}};
}

}  // namespace afdo
