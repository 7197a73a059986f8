#include "afdo/merge/input_kinds.h"

#include <algorithm>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"

namespace afdo {
namespace {

// "A is THIS and B is THAT", if there are inputs with a property and without.
std::optional<std::string> Contrast(
    absl::Span<const InputKind> inputs,
    absl::FunctionRef<bool(const FileInfo&)> has_property,
    absl::string_view with, absl::string_view without) {
  const auto first = [&](bool wanted) {
    return std::ranges::find_if(inputs, [&](const InputKind& input) {
      return input.has_functions && has_property(*input.info) == wanted;
    });
  };
  const auto one = first(true);
  const auto other = first(false);
  if (one == inputs.end() || other == inputs.end()) return std::nullopt;
  return absl::StrCat(one->path, " ", with, " and ", other->path, " ", without);
}

absl::Status CheckKinds(absl::Span<const InputKind> inputs,
                        bool family_chosen) {
  if (const auto mix = Contrast(
          inputs, [](const FileInfo& info) { return IsGcov(info.format); },
          "is for GCC", "is for LLVM");
      mix.has_value() && !family_chosen) {
    return absl::FailedPreconditionError(absl::StrCat(
        *mix, "; to merge them, choose the output's format with --format"));
  }
  if (const auto mix = Contrast(
          inputs, [](const FileInfo& info) { return info.llvm.probe_based; },
          "is probe-based", "is line-based")) {
    return absl::FailedPreconditionError(
        absl::StrCat(*mix, ", so their locations do not correspond"));
  }
  if (const auto mix = Contrast(
          inputs,
          [](const FileInfo& info) { return info.llvm.context_sensitive; },
          "is context-sensitive", "is flat")) {
    return absl::FailedPreconditionError(
        absl::StrCat(*mix, ", so their functions do not correspond"));
  }
  return absl::OkStatus();
}

void AddTraits(const LlvmTraits& traits, LlvmTraits& sum) {
  sum.probe_based |= traits.probe_based;
  sum.context_sensitive |= traits.context_sensitive;
  sum.flow_sensitive_discriminators |= traits.flow_sensitive_discriminators;
  sum.pre_inlined |= traits.pre_inlined;
  sum.partial |= traits.partial;
  sum.unique_suffixes |= traits.unique_suffixes;
  sum.hashed_names |= traits.hashed_names;
}

// The newest among the inputs that have a say, or the newest that there is if
// LLVM's encodings mix or every input is converted.
std::optional<Format> FormatOfSum(absl::Span<const InputKind> inputs,
                                  std::optional<Family> family) {
  if (!family.has_value()) {
    if (inputs.empty()) return std::nullopt;
    const auto leader =
        std::ranges::max(inputs, {}, [](const InputKind& input) {
          return std::pair(input.has_functions, input.info->format);
        });
    family = FamilyOf(leader.info->format);
  }
  std::optional<Format> format;
  for (const InputKind& input : inputs) {
    const Format own = input.info->format;
    if (FamilyOf(own) != family) continue;
    format = IsGcov(own) || format.value_or(own) == own
                 ? std::max(format.value_or(own), own)
                 : Format::kLlvmExtBinary;
  }
  return format.value_or(NewestFormat(*family));
}

}  // namespace

absl::Status CombineKinds(absl::Span<const InputKind> inputs,
                          std::optional<Family> family, MergedProfile& merged) {
  AFDO_RETURN_IF_ERROR(CheckKinds(inputs, family.has_value()));
  merged.format = FormatOfSum(inputs, family);
  for (const InputKind& input : inputs) {
    merged.has_llvm_inputs |= !IsGcov(input.info->format);
    if (input.has_functions) AddTraits(input.info->llvm, merged.profile.llvm);
  }
  if (const auto mix = Contrast(
          inputs,
          [](const FileInfo& info) {
            return info.llvm.flow_sensitive_discriminators;
          },
          "is marked as having flow-sensitive discriminators", "is not");
      mix.has_value() && family != Family::kGcc) {
    merged.warnings.push_back(absl::StrCat(
        *mix,
        "; the sum is flow-sensitive, and takes plain discriminators as "
        "base ones"));
  }
  return absl::OkStatus();
}

}  // namespace afdo
