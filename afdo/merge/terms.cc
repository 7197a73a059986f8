#include <algorithm>

#include "absl/strings/str_cat.h"
#include "afdo/merge/sampled_sum.h"

namespace afdo {
namespace {

// "A is THIS and B is THAT", if there are terms of both sorts.
std::optional<std::string> Contrast(absl::Span<const Term> terms, auto property,
                                    absl::string_view with,
                                    absl::string_view without) {
  const auto first = [&](bool wanted) {
    return std::ranges::find_if(terms, [&](const Term& term) {
      return term.has_functions && property(term) == wanted;
    });
  };
  const auto one = first(true);
  const auto other = first(false);
  if (one == terms.end() || other == terms.end()) return std::nullopt;
  return absl::StrCat(one->name, " ", with, " and ", other->name, " ", without);
}

auto Has(bool LlvmTraits::* trait) {
  return [trait](const Term& term) { return term.llvm.*trait; };
}

std::optional<bool> IsForGcc(const Term& term) {
  return term.compiler ? std::optional(term.compiler == Compiler::kGcc)
                       : std::nullopt;
}

}  // namespace

absl::StatusOr<Term> CombineTerms(absl::Span<const Term> terms,
                                  std::optional<Compiler> compiler,
                                  std::vector<std::string>& warnings) {
  using Traits = LlvmTraits;
  if (const auto mix = Contrast(terms, IsForGcc, "is for GCC", "is for LLVM");
      mix && !compiler)
    return absl::FailedPreconditionError(
        *mix + "; to merge them, choose the output's format with --format");
  if (const auto mix = Contrast(terms, Has(&Traits::probe_based),
                                "is probe-based", "is line-based"))
    return absl::FailedPreconditionError(
        *mix + ", so their locations do not correspond");
  if (const auto mix = Contrast(terms, Has(&Traits::context_sensitive),
                                "is context-sensitive", "is flat"))
    return absl::FailedPreconditionError(
        *mix + ", so their functions do not correspond");
  if (const auto mix = Contrast(
          terms, Has(&Traits::flow_sensitive_discriminators),
          "is marked as having flow-sensitive discriminators", "is not");
      mix && compiler != Compiler::kGcc) {
    warnings.push_back(*mix +
                       "; the sum is flow-sensitive, and takes plain "
                       "discriminators as base ones");
  }
  Term sum = {.compiler = compiler};
  for (const Term& term : terms) {
    if (!term.has_functions) continue;
    if (!sum.compiler) sum.compiler = term.compiler;
    for (const auto trait :
         {&Traits::probe_based, &Traits::context_sensitive,
          &Traits::flow_sensitive_discriminators, &Traits::pre_inlined,
          &Traits::partial, &Traits::unique_suffixes, &Traits::hashed_names,
          &Traits::vtables}) {
      sum.llvm.*trait |= term.llvm.*trait;
    }
  }
  return sum;
}

}  // namespace afdo
