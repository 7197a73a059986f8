#include "afdo/analysis/staleness.h"

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "afdo/base/status_macros.h"
#include "afdo/binary/elf_file.h"
#include "afdo/formats/llvm/hashed_names.h"
#include "gcov_model/clone_name.h"
#include "gcov_model/llvm_names.h"

namespace afdo {
namespace {

// Rust's older mangling has dots inside a name, which ends in "17h", 16 digits
// of a hash and "E".
absl::string_view WithoutLlvmSuffixes(absl::string_view symbol) {
  constexpr size_t kHashSize = 20;
  const size_t hash =
      absl::StartsWith(symbol, "_ZN") ? symbol.rfind("17h") : symbol.npos;
  const bool is_rust = hash != symbol.npos &&
                       hash + kHashSize <= symbol.size() &&
                       symbol[hash + kHashSize - 1] == 'E';
  return is_rust ? symbol.substr(0, symbol.find('.', hash))
                 : BeforeFirstDot(symbol);
}

// A symbol has the suffixes of the passes that ran after the profile was read.
// This finds the names that the compiler had looked for.
class NameMatcher {
 public:
  NameMatcher(const FileInfo& profile, const std::vector<ElfSymbol>& symbols)
      : profile_(profile) {
    for (const auto& [address, size, symbol, is_function] : symbols) {
      if (!is_function) continue;
      if (IsGcov(profile.format)) {
        names_.insert(HasFiles(profile.format) ? SplitCloneName(symbol).root
                                               : BeforeFirstDot(symbol));
      } else {
        AddForLlvm(symbol);
      }
    }
    if (!profile.llvm.hashed_names) return;
    for (const absl::string_view name : names_)
      hashes_.insert(HashOfName(name));
  }

  bool Matches(absl::string_view name) const {
    if (!IsGcov(profile_.format)) {
      // LLVM takes a profile's names as they are.
      const std::optional<uint64_t> hash = SpelledHash(name);
      return hash ? hashes_.contains(*hash) : names_.contains(name);
    }
    if (!HasFiles(profile_.format))
      return names_.contains(BeforeFirstDot(name));
    const CloneName clone = SplitCloneName(name);
    return clone.root.size() + clone.stripped_suffixes.size() == name.size() &&
           names_.contains(clone.root);
  }

 private:
  void AddForLlvm(absl::string_view symbol) {
    // Only extbinary can say that it has no such suffixes.
    const bool keeps_unique = profile_.format != Format::kLlvmExtBinary ||
                              profile_.llvm.unique_suffixes;
    const size_t unique = symbol.find(kUniqueSuffix);
    if (unique == symbol.npos) {
      names_.insert({BeforeFirstDot(symbol), WithoutLlvmSuffixes(symbol)});
    } else {
      names_.insert(symbol.substr(
          0, keeps_unique ? symbol.find('.', unique + kUniqueSuffix.size())
                          : unique));
    }
  }

  const FileInfo& profile_;
  absl::flat_hash_set<absl::string_view> names_;
  absl::flat_hash_set<uint64_t> hashes_;
};

}  // namespace

absl::StatusOr<Staleness> MeasureStaleness(const LoadedProfile& loaded,
                                           const Overview& overview,
                                           const std::string& binary,
                                           size_t limit) {
  AFDO_ASSIGN_OR_RETURN(const ElfFile file, ElfFile::Open(binary));
  AFDO_ASSIGN_OR_RETURN(const std::vector<ElfSymbol> defined, file.Symbols());
  const NameMatcher matcher(loaded.info, defined);
  const SymbolTable& symbols = loaded.profile.symbols;
  Staleness result;
  WideCount matched = 0;
  std::vector<SymbolId> missing;
  for (SymbolId id = 0; id < overview.heat.size(); ++id) {
    const WideCount samples = overview.heat[id].samples;
    if (samples == 0) continue;
    if (matcher.Matches(LeafName(symbols.name(id)))) {
      ++result.matched_functions;
      matched += samples;
    } else {
      missing.push_back(id);
    }
  }
  result.matched_share = Share(matched, overview.samples);
  result.missing_functions = missing.size();
  result.hottest_missing =
      Rank(overview, symbols, &Heat::samples, limit, std::move(missing));
  return result;
}

}  // namespace afdo
