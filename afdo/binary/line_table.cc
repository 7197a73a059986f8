#include "afdo/binary/line_table.h"

#include <dwarf.h>

#include <algorithm>

#include "absl/strings/match.h"
#include "afdo/io/byte_cursor.h"
#include "afdo/io/directory.h"

namespace afdo {
namespace {

uint64_t ReadLeb(ByteCursor& in, bool is_signed = false) {
  uint64_t value = 0;
  for (int shift = 0; shift < 64;) {
    const uint8_t byte = in.U8();
    value |= uint64_t{byte & 0x7fU} << shift;
    shift += 7;
    if (byte >= 0x80) continue;
    return is_signed && byte >= 0x40 && shift < 64 ? value | ~0ULL << shift
                                                   : value;
  }
  return value;
}

struct Header {
  uint64_t ReadOffset(ByteCursor& in) const {
    return is_64_bit ? in.U64() : in.U32();
  }

  bool is_64_bit;
  int version;
  uint8_t instruction_size;
  int8_t line_base;
  uint8_t line_range;
  uint8_t opcode_base;
  absl::string_view operand_counts;
  absl::string_view files;
  absl::string_view program;
};

std::optional<Header> ReadHeader(absl::string_view section, uint64_t offset) {
  Header header;
  ByteCursor all(absl::ClippedSubstr(section, offset));
  const uint32_t size = all.U32();
  header.is_64_bit = size == UINT32_MAX;
  ByteCursor unit(all.Bytes(header.is_64_bit ? all.U64() : size));
  header.version = unit.U16();
  if (header.version >= 5) unit.U16();  // The sizes of addresses.
  ByteCursor in(unit.Bytes(header.ReadOffset(unit)));
  header.instruction_size = in.U8();
  in.Bytes(header.version >= 4 ? 2 : 1);  // Operations, and is_stmt.
  header.line_base = in.Read<int8_t>();
  header.line_range = in.U8();
  header.opcode_base = in.U8();
  header.operand_counts = in.Bytes(header.opcode_base - 1);
  header.files = in.rest();
  header.program = unit.rest();
  if (!in.ok() || header.version < 2 || header.version > 5 ||
      header.line_range == 0)
    return std::nullopt;
  return header;
}

struct PathEntry {
  absl::string_view path;
  uint64_t directory = 0;
};

// A list of version 5, which first says which fields its entries have.
bool ReadEntries(const Header& header, const LineSections& sections,
                 ByteCursor& in, std::vector<PathEntry>& entries) {
  std::vector<std::pair<uint64_t, uint64_t>> fields(in.U8());
  for (auto& [content, form] : fields) {
    content = ReadLeb(in);
    form = ReadLeb(in);
  }
  const uint64_t count = ReadLeb(in);
  if (count > in.rest().size()) return false;
  entries.resize(count);
  for (PathEntry& entry : entries) {
    for (const auto& [content, form] : fields) {
      PathEntry value;
      if (form == DW_FORM_string) {
        value.path = in.Text();
      } else if (form == DW_FORM_line_strp || form == DW_FORM_strp) {
        value.path = ByteCursor(absl::ClippedSubstr(form == DW_FORM_strp
                                                        ? sections.strings
                                                        : sections.line_strings,
                                                    header.ReadOffset(in)))
                         .Text();
      } else if (form == DW_FORM_udata) {
        value.directory = ReadLeb(in);
      } else if (form == DW_FORM_data1 || form == DW_FORM_data2) {
        value.directory = form == DW_FORM_data1 ? in.U8() : in.U16();
      } else if (form == DW_FORM_data16) {
        in.Bytes(16);
      } else {
        return false;
      }
      if (content == DW_LNCT_path) entry.path = value.path;
      if (content == DW_LNCT_directory_index) entry.directory = value.directory;
    }
  }
  return true;
}

// Before version 5, numbers start at 1, and an empty path ends a list.
void ReadOldEntries(ByteCursor& in, bool are_files,
                    std::vector<PathEntry>& entries) {
  entries.emplace_back();
  for (PathEntry entry; !(entry.path = in.Text()).empty();) {
    if (are_files) {
      entry.directory = ReadLeb(in);
      ReadLeb(in);  // The time.
      ReadLeb(in);  // The size.
    }
    entries.push_back(entry);
  }
}

std::string Resolve(absl::string_view directory, absl::string_view path) {
  return JoinPath(absl::StartsWith(path, "/") ? "" : directory, path);
}

// Runs the program that stands for the rows.
class LineMachine {
 public:
  explicit LineMachine(const Header& header)
      : header_(header), in_(header.program) {}

  std::optional<std::vector<LineRow>> Run() && {
    rows_.reserve(in_.rest().size() / 4);
    while (!in_.rest().empty()) Step(in_.U8());
    if (!in_.ok()) return std::nullopt;
    // One sequence may start where another ends.
    const auto order = [](const LineRow& row) {
      return std::pair(row.address, row.line != LineRow::kEnd);
    };
    // Often only the cold code, which comes last, is out of order.
    const auto rest = std::ranges::is_sorted_until(rows_, {}, order);
    std::ranges::stable_sort(rest, rows_.end(), {}, order);
    std::ranges::inplace_merge(rows_, rest, {}, order);
    return std::move(rows_);
  }

 private:
  void Step(uint8_t opcode) {
    if (opcode >= header_.opcode_base) {
      const int step = opcode - header_.opcode_base;
      Advance(step / header_.line_range);
      row_.line += header_.line_base + step % header_.line_range;
      return AddRow();
    }
    switch (opcode) {
      case 0:
        return StepExtended(ByteCursor(in_.Bytes(ReadLeb(in_))));
      case DW_LNS_copy:
        return AddRow();
      case DW_LNS_advance_pc:
        return Advance(ReadLeb(in_));
      case DW_LNS_const_add_pc:
        return Advance((255 - header_.opcode_base) / header_.line_range);
      case DW_LNS_advance_line:
        row_.line += ReadLeb(in_, /*is_signed=*/true);
        return;
      case DW_LNS_fixed_advance_pc:
        row_.address += in_.U16();
        return;
      default:
        for (uint8_t n = header_.operand_counts[opcode - 1]; n != 0; --n)
          ReadLeb(in_);
    }
  }

  void StepExtended(ByteCursor operation) {
    const uint8_t opcode = operation.U8();
    if (opcode == DW_LNE_set_address) {
      row_.address = operation.U64();
      // What the linker discarded is at 0 or -1.
      discarded_ = row_.address + 1 <= 1;
    } else if (opcode == DW_LNE_set_discriminator) {
      row_.discriminator = ReadLeb(operation);
    } else if (opcode == DW_LNE_end_sequence) {
      row_.line = LineRow::kEnd;
      AddRow();
      row_ = kStart;
    }
  }

  void Advance(uint64_t instructions) {
    row_.address += instructions * header_.instruction_size;
  }

  void AddRow() {
    if (!discarded_) {
      if (!rows_.empty() && rows_.back().address == row_.address)
        rows_.pop_back();
      rows_.push_back(row_);
    }
    row_.discriminator = 0;
  }

  static constexpr LineRow kStart = {0, 1, 0};

  const Header& header_;
  ByteCursor in_;
  LineRow row_ = kStart;
  bool discarded_ = false;
  std::vector<LineRow> rows_;
};

}  // namespace

std::optional<std::vector<LineRow>> ReadLineRows(const LineSections& sections,
                                                 uint64_t offset) {
  const std::optional<Header> header = ReadHeader(sections.lines, offset);
  return header ? LineMachine(*header).Run() : std::nullopt;
}

std::optional<std::vector<std::string>> ReadSourcePaths(
    const LineSections& sections, uint64_t offset,
    absl::string_view directory) {
  const std::optional<Header> header = ReadHeader(sections.lines, offset);
  if (!header) return std::nullopt;
  ByteCursor in(header->files);
  std::vector<PathEntry> directories;
  std::vector<PathEntry> files;
  if (header->version < 5) {
    ReadOldEntries(in, false, directories);
    ReadOldEntries(in, true, files);
  } else if (!ReadEntries(*header, sections, in, directories) ||
             !ReadEntries(*header, sections, in, files)) {
    return std::nullopt;
  }
  std::vector<std::string> paths;
  for (const PathEntry& file : files) {
    if (!in.ok() || file.directory >= directories.size()) return std::nullopt;
    paths.push_back(
        Resolve(file.directory == 0
                    ? std::string(directory)
                    : Resolve(directory, directories[file.directory].path),
                file.path));
  }
  return paths;
}

}  // namespace afdo
