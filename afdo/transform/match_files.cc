#include <algorithm>
#include <cstdint>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "afdo/transform/remedies.h"

namespace afdo {
namespace {

// What all the bodies of one symbol have at their own level.
struct Bodies {
  absl::flat_hash_set<Location> locations;
  WideCount samples = 0;
};

}  // namespace

// Most locations in common wins. A sampled body lacks some of its function's,
// so where those cannot tell, the nearest in heat does: a cold one must not
// turn hot.
std::vector<FileId> BestMatchingFiles(
    const Profile& profile, const std::vector<SymbolId>& homeless,
    const std::vector<std::vector<SymbolId>>& candidates) {
  const SymbolTable& symbols = profile.symbols;
  std::vector<bool> wanted(symbols.size());
  for (const std::vector<SymbolId>& some : candidates) {
    for (const SymbolId id : some) wanted[id] = true;
  }
  std::vector<bool> is_homeless(symbols.size());
  for (const SymbolId id : homeless) is_homeless[id] = true;
  absl::flat_hash_map<SymbolId, Bodies> bodies;
  for (const Function& function : profile.functions) {
    for (const Record& record : absl::MakeSpan(function.records).subspan(1)) {
      const SymbolId owner = function.records[record.parent].symbol();
      const bool compared =
          wanted[owner] || (record.parent == 0 && is_homeless[owner]);
      if (record.is_target() || !compared) continue;
      bodies[owner].locations.insert(record.location);
      if (record.is_position()) bodies[owner].samples += record.count;
    }
  }
  std::vector<FileId> files;
  for (size_t i = 0; i < homeless.size(); ++i) {
    const Bodies own = bodies[homeless[i]];
    const auto rank = [&](SymbolId id) {
      const Bodies& other = bodies[id];
      const auto shared = std::ranges::count_if(
          other.locations,
          [&](Location at) { return own.locations.contains(at); });
      const double ratio = Share(own.samples + 1, other.samples + 1);
      return std::tuple(-shared, std::max(ratio, 1 / ratio),
                        symbols.path(symbols.file(id)));
    };
    files.push_back(symbols.file(std::ranges::min(candidates[i], {}, rank)));
  }
  return files;
}

}  // namespace afdo
