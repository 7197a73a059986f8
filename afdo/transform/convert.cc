#include "afdo/transform/convert.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/llvm/hashed_names.h"
#include "afdo/formats/llvm/llvm_layout.h"
#include "afdo/formats/profile_io.h"
#include "afdo/merge/remap.h"
#include "afdo/transform/prune.h"
#include "gcov_model/llvm_names.h"

namespace afdo {
namespace {

// Collects what one format cannot hold.
struct Losses {
  void AddIf(bool lost, absl::string_view what, absl::string_view outcome) {
    if (lost)
      sentences.push_back(absl::StrCat(FormatName(format), " cannot hold ",
                                       what, "; ", outcome));
  }

  Format format;
  std::vector<std::string> sentences;
};

// Clang's suffix for a local function is not one that GCC would look for.
absl::string_view WithoutUniqueSuffix(absl::string_view name) {
  return name.substr(0, name.find(kUniqueSuffix, 1));
}

absl::Status UseGccNames(Profile& profile, int jobs, Losses& losses) {
  if (UsesHashedNames(profile, jobs)) {
    return absl::FailedPreconditionError(
        "some functions are known only by the MD5 hash of their name, which "
        "GCC cannot match, so the profile cannot become gcov");
  }
  losses.AddIf(profile.llvm.context_sensitive, "calling contexts",
               "added up the contexts of each function");
  AFDO_RETURN_IF_ERROR(JoinContexts(profile, jobs));
  SymbolTable& symbols = profile.symbols;
  bool suffixes = false;
  std::vector<SymbolId> map = IdentityMap(symbols);
  for (SymbolId& id : map) {
    const absl::string_view name = symbols.name(id);
    const absl::string_view plain = WithoutUniqueSuffix(name);
    if (plain.size() == name.size()) continue;
    suffixes = true;
    id = symbols.Intern(plain, symbols.file(id));
  }
  losses.AddIf(suffixes, "Clang's .__uniq. suffixes",
               "added up the functions that only they told apart");
  return RemapSymbols(profile, map, jobs);
}

// Saves taking apart most contexts.
bool MayHaveWideLine(absl::string_view context) {
  constexpr size_t kFewestDigits = 5;
  for (size_t colon = 0;
       (colon = context.find(':', colon + 1)) != context.npos;) {
    const absl::string_view line = context.substr(colon + 1, kFewestDigits);
    if (absl::StartsWith(line, "-") ||
        std::ranges::all_of(line, absl::ascii_isdigit))
      return true;
  }
  return false;
}

// LLVM refuses the whole of a binary file for one such line.
absl::Status NarrowContextLines(Profile& profile, int jobs, Losses& losses) {
  SymbolTable& symbols = profile.symbols;
  std::vector<SymbolId> map = IdentityMap(symbols);
  bool any = false;
  for (const Function& function : profile.functions) {
    const absl::string_view name = symbols.name(function.symbol());
    if (!MayHaveWideLine(name)) continue;
    std::vector<Frame> frames = FramesOf(name);
    bool wide = false;
    for (Frame& frame : frames) {
      const uint32_t line = LineOf(frame.location);
      wide |= line > llvm::kMaxLineOffset;
      frame.location = MakeLocation(line & llvm::kMaxLineOffset,
                                    DiscriminatorOf(frame.location));
    }
    if (wide) map[function.symbol()] = symbols.Intern(ContextName(frames));
    any |= wide;
  }
  losses.AddIf(any, "a context's line below 0 or above 65535",
               "kept its low 16 bits, which is what Clang looks for");
  return RemapSymbols(profile, map, jobs);
}

// Returns whether there may have been any.
bool DropVtables(Profile& profile, int jobs) {
  if (!std::exchange(profile.llvm.vtables, false)) return false;
  ForEachFunction(profile, jobs, [&](size_t index, int) {
    Function& function = profile.functions[index];
    RemoveRecords(function,
                  [&](uint32_t i) { return function.records[i].is_vtable(); });
  });
  return true;
}

// All that only extbinary says about a profile as a whole.
void DropExtBinaryTraits(LlvmTraits& traits, Format to, Losses& losses) {
  losses.AddIf(std::exchange(traits.symbol_list, nullptr) != nullptr,
               "the symbol list", "dropped it");
  losses.AddIf(std::exchange(traits.partial, false),
               "the mark of a partial profile",
               "functions without samples will be taken as cold");
  losses.AddIf(
      std::exchange(traits.flow_sensitive_discriminators, false) && !IsGcov(to),
      "the mark of flow-sensitive discriminators",
      "they are written in full, but Clang will take them as plain");
}

}  // namespace

absl::StatusOr<std::vector<std::string>> Convert(MergedProfile& merged,
                                                 Format to, int jobs) {
  Profile& profile = merged.profile;
  Losses losses = {to};
  if (profile.compiler.value_or(CompilerOf(to)) != CompilerOf(to)) {
    merged.has_llvm_inputs |= profile.compiler == Compiler::kLlvm;
    Profile changed;
    SampledSum sum(changed, 1, {CompilerOf(to)}, jobs);
    AFDO_RETURN_IF_ERROR(sum.Add(0, "the profile", profile, Weight()));
    AFDO_ASSIGN_OR_RETURN(losses.sentences, std::move(sum).Finish());
    profile = std::move(changed);
  }
  merged.format = to;
  if (!HasFiles(to) && profile.symbols.file_count() > 1) {
    losses.AddIf(!IsGcov(to), "source files",
                 "added up the functions that only they told apart");
    AFDO_RETURN_IF_ERROR(DropFiles(profile, jobs));
  }
  if (to != Format::kLlvmExtBinary) {
    DropExtBinaryTraits(profile.llvm, to, losses);
  } else if (profile.llvm.context_sensitive) {
    AFDO_RETURN_IF_ERROR(NarrowContextLines(profile, jobs, losses));
  }
  if (!HasVtables(to)) {
    losses.AddIf(DropVtables(profile, jobs), "virtual table counts",
                 "dropped them");
  }
  // Raw binary's writer leaves them out itself, after its summary has used
  // them.
  if (merged.has_llvm_inputs && (IsGcov(to) || to == Format::kLlvmBinary)) {
    losses.AddIf(IsGcov(to) ? DropAttributes(profile) : HasAttributes(profile),
                 "attributes", "dropped them");
  }
  if (!IsGcov(to)) {
    losses.AddIf(to != Format::kLlvmExtBinary && UsesHashedNames(profile, jobs),
                 "MD5 hashes for names",
                 "they are written as numbers, which Clang will not match");
  } else if (merged.has_llvm_inputs) {
    AFDO_RETURN_IF_ERROR(UseGccNames(profile, jobs, losses));
    profile.llvm = {};
  }
  return losses.sentences;
}

}  // namespace afdo
