#include "afdo/transform/filter_functions.h"

#include <re2/re2.h>

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "afdo/base/demangle.h"
#include "afdo/formats/llvm/hashed_names.h"
#include "gcov_model/clone_name.h"
#include "gcov_model/llvm_names.h"

namespace afdo {

absl::Status NamePatterns::Add(absl::string_view pattern) {
  auto compiled = std::make_shared<const RE2>(std::string(pattern), RE2::Quiet);
  if (!compiled->ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat("bad regular expression: ", compiled->error()));
  }
  patterns_.push_back(std::move(compiled));
  return absl::OkStatus();
}

bool NamePatterns::AnyMatches(absl::string_view text) const {
  return std::ranges::any_of(patterns_, [&](const auto& pattern) {
    return scope_ == kWholeStored
               ? RE2::FullMatch({text.data(), text.size()}, *pattern)
               : RE2::PartialMatch({text.data(), text.size()}, *pattern);
  });
}

bool NamePatterns::Matches(absl::string_view name,
                           absl::string_view stored) const {
  return AnyMatches(stored) || (scope_ == kAnySpelling && Matches(name));
}

bool NamePatterns::Matches(absl::string_view name) const {
  if (scope_ == kAnySpelling) {
    name = LeafName(name);
  } else if (IsContext(name)) {
    name = name.substr(1, name.size() - 2);
  }
  if (scope_ != kAnySpelling && AnyMatches(name)) return true;
  // A hash can only be compared, with a pattern that is a whole name.
  if (const std::optional<uint64_t> hash = SpelledHash(name)) {
    return std::ranges::any_of(patterns_, [&](const auto& pattern) {
      return hash == HashOfName(absl::StripSuffix(
                         absl::StripPrefix(pattern->pattern(), "^"), "$"));
    });
  }
  // A clone goes with its function, into which fitting may fold it.
  const absl::string_view base =
      scope_ == kAnySpelling ? BeforeFirstDot(name) : WithoutGccSuffixes(name);
  return (scope_ == kAnySpelling &&
          (AnyMatches(name) || AnyMatches(Demangle(name)))) ||
         (base != name && Matches(base));
}

void FilterFunctions(bool keep_matches, Profile& profile,
                     const NamePatterns& patterns, int jobs) {
  std::vector<uint8_t> keep(profile.symbols.size());
  ForEachFunction(profile, jobs, [&](size_t index, int) {
    const SymbolId symbol = profile.functions[index].symbol();
    keep[symbol] =
        patterns.Matches(profile.symbols.name(symbol)) == keep_matches;
  });
  std::erase_if(profile.functions, [&](const Function& function) {
    return !keep[function.symbol()];
  });
}

}  // namespace afdo
