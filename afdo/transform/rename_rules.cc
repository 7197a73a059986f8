#include <re2/re2.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "afdo/merge/remap.h"
#include "afdo/transform/rename.h"
#include "gcov_model/llvm_names.h"

namespace afdo {

absl::Status RenameRules::Add(absl::string_view text) {
  const size_t equals = text.rfind('=');
  const std::string from(absl::StripAsciiWhitespace(text.substr(0, equals)));
  if (equals == text.npos || from.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("'", text, "' is not RE=REPLACEMENT"));
  }
  std::string to(absl::StripAsciiWhitespace(text.substr(equals + 1)));
  auto pattern = std::make_shared<const RE2>(from, RE2::Quiet);
  if (!pattern->ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat("bad regular expression: ", pattern->error()));
  }
  if (std::string error; !pattern->CheckRewriteString(to, &error))
    return absl::InvalidArgumentError("bad replacement: " + error);
  if (pattern->NumberOfCapturingGroups() > 0 && absl::StrContains(to, "$1"))
    return absl::InvalidArgumentError("write \\1 for the first group, not $1");
  rules_.emplace_back(std::move(pattern), std::move(to));
  return absl::OkStatus();
}

std::string RenameRules::Quote(absl::string_view left, absl::string_view from,
                               absl::string_view right, absl::string_view to) {
  return absl::StrCat(left, RE2::QuoteMeta({from.data(), from.size()}), right,
                      "=", absl::StrReplaceAll(to, {{"\\", "\\\\"}}));
}

std::string RenameRules::Apply(absl::string_view name) const {
  std::string text(name);
  if (IsHashedName(name)) return text;
  for (const auto& [pattern, replacement] : rules_)
    RE2::GlobalReplace(&text, *pattern, replacement);
  return text;
}

bool RenameRules::Changes(absl::string_view name) const {
  return std::ranges::any_of(FramesOf(name), [&](const Frame& frame) {
    return Apply(frame.function) != frame.function;
  });
}

bool MatchesAny(const RenameRules& rules, const Profile& profile) {
  for (SymbolId id = 0; id < profile.symbols.size(); ++id) {
    if (rules.Changes(profile.symbols.name(id))) return true;
  }
  return false;
}

absl::Status RenameByRules(Profile& profile, const RenameRules& rules,
                           int jobs) {
  std::string erased;  // The first by name, since ids depend on timing.
  const std::vector<SymbolId> map =
      MapFunctionNames(profile.symbols, [&](absl::string_view name) {
        std::string renamed = rules.Apply(name);
        if (renamed.empty() && !name.empty() &&
            (erased.empty() || name < erased))
          erased = std::string(name);
        return renamed;
      });
  return erased.empty() ? RemapSymbols(profile, map, jobs)
                        : NothingLeftOf(erased);
}

absl::Status NothingLeftOf(absl::string_view name) {
  return absl::InvalidArgumentError(
      absl::StrCat("--rename leaves nothing of the name ", name));
}

std::string ChangesNoName(absl::string_view option) {
  return absl::StrCat("--", option,
                      " changes no name; it applies to mangled names, and not "
                      "to hashes");
}

}  // namespace afdo
