#include "afdo/cli/merge/merge_for_format.h"

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/transform/convert.h"

namespace afdo {
namespace {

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
  const bool llvm = flags.is_llvm || (flags.format && !IsGcov(*flags.format));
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

}  // namespace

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
