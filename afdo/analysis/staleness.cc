#include "afdo/analysis/staleness.h"

#include "absl/container/flat_hash_set.h"
#include "afdo/base/status_macros.h"
#include "afdo/binary/elf_symbols.h"
#include "afdo/formats/llvm/hashed_names.h"
#include "afdo/transform/clone_name.h"
#include "gcov_model/llvm_names.h"

namespace afdo {

absl::StatusOr<Staleness> MeasureStaleness(const Overview& overview,
                                           const SymbolTable& symbols,
                                           const std::string& binary,
                                           size_t limit) {
  AFDO_ASSIGN_OR_RETURN(const std::vector<std::string> names,
                        DefinedFunctions(binary));
  absl::flat_hash_set<absl::string_view> defined;
  for (const std::string& name : names)
    defined.insert({name, BeforeFirstDot(name)});
  absl::flat_hash_set<uint64_t> hashes;
  const auto is_defined = [&](absl::string_view name) {
    if (!IsHashedName(name)) return defined.contains(BeforeFirstDot(name));
    if (hashes.empty()) {
      for (const absl::string_view text : defined)
        hashes.insert(HashOfName(text));
    }
    return hashes.contains(HashOfName(name));
  };
  Staleness result;
  WideCount matched = 0;
  std::vector<SymbolId> missing;
  for (SymbolId id = 0; id < overview.heat.size(); ++id) {
    const WideCount samples = overview.heat[id].samples;
    if (samples == 0) continue;
    if (is_defined(LeafName(symbols.name(id)))) {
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
