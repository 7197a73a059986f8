#ifndef AFDO_SYMBOLIZE_BY_ADDRESS_H_
#define AFDO_SYMBOLIZE_BY_ADDRESS_H_

#include <cstdint>
#include <functional>
#include <vector>

#include "absl/types/span.h"

// Searches in lists that are sorted by address.

namespace afdo {

// Unlike std::lower_bound it does not branch, which makes it twice as fast.
template <typename Entry, typename AddressOf>
size_t CountBelow(const std::vector<Entry>& entries, uint64_t address,
                  AddressOf address_of) {
  if (entries.empty()) return 0;
  const auto is_below = [&](size_t i) -> size_t {
    return std::invoke(address_of, entries[i]) < address;
  };
  size_t first = 0;
  for (size_t size = entries.size(); size > 1; size -= size / 2)
    first += size / 2 & -is_below(first + size / 2);
  return first + is_below(first);
}

// Those from `begin` up to `end`.
template <typename Entry, typename AddressOf>
absl::Span<const Entry> Within(const std::vector<Entry>& entries,
                               uint64_t begin, uint64_t end,
                               AddressOf address_of) {
  return absl::MakeConstSpan(entries)
      .first(CountBelow(entries, end, address_of))
      .subspan(CountBelow(entries, begin, address_of));
}

}  // namespace afdo

#endif  // AFDO_SYMBOLIZE_BY_ADDRESS_H_
