#include "afdo/transform/namesakes.h"

#include <algorithm>
#include <cstdint>
#include <map>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"

namespace afdo {
namespace {

uint64_t ChecksumOf(const Function& function) {
  return function.extras.empty() ? 0 : function.extras[0].checksum;
}

}  // namespace

void RenameNamesakes(std::vector<Function>& functions, SymbolTable& symbols) {
  // Ordered, so that a tie goes to the smallest checksum.
  using SamplesByChecksum = std::map<uint64_t, WideCount>;
  absl::flat_hash_map<SymbolId, SamplesByChecksum> samples;
  for (const Function& function : functions) {
    if (const uint64_t checksum = ChecksumOf(function))
      samples[function.symbol()][checksum] += SampleCount(function);
  }
  absl::flat_hash_map<SymbolId, uint64_t> hottest;
  for (const auto& [symbol, by_checksum] : samples) {
    hottest[symbol] =
        std::ranges::max_element(by_checksum, {},
                                 &SamplesByChecksum::value_type::second)
            ->first;
  }
  for (Function& function : functions) {
    const SymbolId symbol = function.symbol();
    const uint64_t checksum = ChecksumOf(function);
    if (checksum == 0 || checksum == hottest[symbol]) continue;
    function.records[0].set_symbol(symbols.Intern(
        absl::StrCat(symbols.name(symbol), ".checksum.", checksum),
        symbols.file(symbol)));
  }
}

}  // namespace afdo
