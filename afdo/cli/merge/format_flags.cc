#include "afdo/cli/merge/format_flags.h"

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

absl::StatusOr<std::optional<Format>> RequestedFormat(
    const FormatFlags& flags) {
  if (!flags.gcc.has_value()) return flags.gcov_format;
  const Format format = *FormatForGcc(*flags.gcc);
  if (flags.gcov_format.value_or(format) == format) return format;
  return absl::InvalidArgumentError(absl::StrCat(
      "--gcc ", *flags.gcc, " reads ", FormatName(format),
      ", but --gcov_version asks for ", FormatName(*flags.gcov_format)));
}

}  // namespace

void AddFormatOptions(FormatFlags& flags, Command& command) {
  command.groups.push_back(
      {"Format of a sampled profile",
       {{{"gcov_version"},
         "N",
         "Write version 1 (GCC 7 to 11), 2 (GCC 12 to 15), 3 (GCC 16) or "
         "legacy. The default is the "
         "newest among the inputs.",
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
}

absl::StatusOr<Merged> MergeForFormat(const FormatFlags& flags,
                                      std::vector<MergeInput>& inputs,
                                      const MergeOptions& options,
                                      std::vector<std::string>& warnings) {
  AFDO_ASSIGN_OR_RETURN(const std::optional<Format> requested,
                        RequestedFormat(flags));
  AFDO_ASSIGN_OR_RETURN(MergedProfile merged, MergeFiles(inputs, options));
  const Format from =
      merged.format.value_or(requested.value_or(Format::kGcov3));
  const Format to = requested.value_or(from);
  AFDO_ASSIGN_OR_RETURN(const std::vector<std::string> losses,
                        Convert(merged.profile, from, to, options.jobs));
  warnings.insert(warnings.end(), losses.begin(), losses.end());
  if (to == Format::kGcovLegacy) {
    warnings.emplace_back(
        "the output is in the legacy format, which GCC 7 and later will not "
        "read; name your compiler "
        "with --gcc N, or use --gcov_version 1, 2 or 3");
  }
  return Merged{std::move(merged.profile),
                {.format = to, .jobs = options.jobs}};
}

}  // namespace afdo
