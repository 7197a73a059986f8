#ifndef AFDO_BINARY_LINE_TABLE_H_
#define AFDO_BINARY_LINE_TABLE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

// The one part of DWARF that libdw does not read for us. It keeps over 100
// bytes for each row, which for SQLite is more memory and time than all the
// rest of a merge. The readers give nothing for a table that is damaged.

namespace afdo {

struct LineSections {
  absl::string_view lines;         // .debug_line
  absl::string_view line_strings;  // .debug_line_str
  absl::string_view strings;       // .debug_str
};

// It holds up to the next row's address. Line 0 is for code of no one line.
struct LineRow {
  static constexpr uint32_t kEnd = UINT32_MAX;  // The line of a gap.
  uint64_t address;
  uint32_t line;
  uint32_t discriminator;
};

// By address, and only the last row of each.
std::optional<std::vector<LineRow>> ReadLineRows(const LineSections& sections,
                                                 uint64_t offset);

// The paths by their numbers. `directory` is that of the compilation.
std::optional<std::vector<std::string>> ReadSourcePaths(
    const LineSections& sections, uint64_t offset, absl::string_view directory);

}  // namespace afdo

#endif  // AFDO_BINARY_LINE_TABLE_H_
