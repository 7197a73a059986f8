#include "afdo/binary/dwarf_reader.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>

#include <algorithm>
#include <mutex>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "gcov_model/clone_name.h"

namespace afdo {
namespace {

constexpr unsigned kGnuDiscriminator = 0x2136;

// The entry may have it from its origin or its declaration.
absl::string_view TextOf(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  return absl::NullSafeStringView(
      dwarf_formstring(dwarf_attr_integrate(&entry, name, &attribute)));
}

std::optional<uint64_t> NumberOf(Dwarf_Attribute* attribute) {
  Dwarf_Word number = 0;
  if (dwarf_formudata(attribute, &number) != 0) return std::nullopt;
  return number;
}

std::optional<uint64_t> NumberOf(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  return NumberOf(dwarf_attr(&entry, name, &attribute));
}

void ForEachRange(Dwarf_Die& entry,
                  absl::FunctionRef<void(AddressRange)> visit) {
  Dwarf_Addr base = 0;
  AddressRange range;
  for (ptrdiff_t next = 0;
       (next = dwarf_ranges(&entry, next, &base, &range.begin, &range.end)) >
       0;) {
    // What the linker discarded is at 0 or 1.
    if (range.begin > 1 && range.begin < range.end) visit(range);
  }
}

// Visits what is below `root`. `visit` gets the result for the parent, and
// gives nothing to pass over an entry's children.
void Walk(
    Dwarf_Die root,
    absl::FunctionRef<std::optional<uint32_t>(Dwarf_Die&, uint32_t)> visit) {
  std::vector<std::pair<Dwarf_Die, uint32_t>> stack;
  Dwarf_Die entry;
  uint32_t parent = 0;
  if (dwarf_child(&root, &entry) != 0) return;
  while (true) {
    const std::optional<uint32_t> own = visit(entry, parent);
    if (Dwarf_Die child; own && dwarf_child(&entry, &child) == 0) {
      stack.emplace_back(std::exchange(entry, child),
                         std::exchange(parent, *own));
      continue;
    }
    while (dwarf_siblingof(&entry, &entry) != 0) {
      if (stack.empty()) return;
      std::tie(entry, parent) = stack.back();
      stack.pop_back();
    }
  }
}

// GCC gives a local C++ function no linkage name, and a constructor's clone one
// that no symbol has. Of a constructor's aliases, it compiles the greatest.
absl::string_view NameOfCode(absl::string_view linkage_name,
                             absl::Span<const ElfSymbol> symbols,
                             uint64_t entry) {
  absl::string_view name;
  for (const ElfSymbol& symbol : symbols) {
    if (symbol.address != entry || !absl::StartsWith(symbol.name, "_Z"))
      continue;
    if (!linkage_name.empty() && absl::StartsWith(symbol.name, linkage_name))
      return linkage_name;
    name = std::max(name, WithoutGccSuffixes(symbol.name));
  }
  return name.empty() ? linkage_name : name;
}

}  // namespace

absl::StatusOr<std::unique_ptr<DwarfReader>> DwarfReader::Open(
    const Program& program) {
  // A program's first reader loads and expands its sections in place.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  std::unique_ptr<DwarfReader> reader(new DwarfReader(program));
  const ElfFile& file = program.debug_file();
  reader->dwarf_.reset(dwarf_begin_elf(file.handle(), DWARF_C_READ, nullptr));
  Dwarf* const dwarf = reader->dwarf_.get();
  if (dwarf == nullptr)
    return file.Error(absl::StrCat("bad DWARF: ", dwarf_errmsg(-1)));
  const char* shared = nullptr;
  const void* id = nullptr;
  if (dwelf_dwarf_gnu_debugaltlink(dwarf, &shared, &id) > 0 &&
      dwarf_getalt(dwarf) == nullptr) {
    return file.Error(absl::StrCat("part of its debug information is in ",
                                   shared, ", which is missing"));
  }
  return reader;
}

absl::Status DwarfReader::ForEachUnit(
    absl::FunctionRef<void(uint64_t, absl::Span<const AddressRange>)> visit) {
  std::vector<AddressRange> ranges;
  Dwarf_CU* unit = nullptr;
  Dwarf_Die entry;
  int result = 0;
  while ((result = dwarf_get_units(dwarf_.get(), unit, &unit, nullptr, nullptr,
                                   &entry, nullptr)) == 0) {
    ranges.clear();
    ForEachRange(entry, [&](AddressRange range) { ranges.push_back(range); });
    if (!ranges.empty()) visit(dwarf_dieoffset(&entry), ranges);
  }
  if (result > 0) return absl::OkStatus();
  return program_.debug_file().Error(
      absl::StrCat("bad DWARF: ", dwarf_errmsg(-1)));
}

DwarfReader::UnitEntries DwarfReader::EntriesOf(uint64_t unit) {
  UnitEntries entries = {};
  uint8_t type = 0;
  dwarf_offdie(dwarf_.get(), unit, &entries.skeleton);
  dwarf_cu_info(entries.skeleton.cu, nullptr, &type, nullptr, &entries.content,
                nullptr, nullptr, nullptr);
  if (type != DW_UT_skeleton) entries.content = entries.skeleton;
  return entries;
}

Dwarf_Die DwarfReader::EntryOf(uint64_t unit, const Routine& routine) {
  Dwarf_Die entry = {};
  dwarf_offdie(dwarf_cu_getdwarf(EntriesOf(unit).content.cu), routine.offset,
               &entry);
  return entry;
}

absl::StatusOr<absl::string_view> DwarfReader::ProducerOf(uint64_t unit) {
  UnitEntries entries = EntriesOf(unit);
  if (entries.content.addr != nullptr)
    return TextOf(entries.content, DW_AT_producer);
  return program_.debug_file().Error(absl::StrCat(
      "its debug information is in ", TextOf(entries.skeleton, DW_AT_dwo_name),
      TextOf(entries.skeleton, DW_AT_GNU_dwo_name),
      ", which is missing or of another build; put it in ",
      TextOf(entries.skeleton, DW_AT_comp_dir),
      " or beside this file. A .dwp file will not do"));
}

std::vector<Routine> DwarfReader::RoutinesOf(uint64_t unit, bool nested) {
  std::vector<Routine> routines;
  Walk(EntriesOf(unit).content, [&](Dwarf_Die& entry, uint32_t) {
    const int tag = dwarf_tag(&entry);
    if (tag == DW_TAG_subprogram) {
      Routine routine = {.offset = dwarf_dieoffset(&entry)};
      ForEachRange(
          entry, [&](AddressRange range) { routine.ranges.push_back(range); });
      if (!routine.ranges.empty()) {
        routine.entry = routine.ranges[0].begin;
        std::ranges::sort(routine.ranges, {}, &AddressRange::begin);
        routines.push_back(std::move(routine));
      }
    }
    const bool enter =
        nested || tag == DW_TAG_namespace || tag == DW_TAG_module;
    return enter ? std::optional(0U) : std::nullopt;
  });
  return routines;
}

// What dwz shares between programs is in a file of its own.
const LineSections& DwarfReader::SectionsOf(Dwarf_Die& unit) {
  Dwarf* const dwarf = dwarf_cu_getdwarf(unit.cu);
  const auto [found, is_new] = sections_.try_emplace(dwarf);
  if (Elf* const elf = dwarf_getelf(dwarf); is_new) {
    found->second = {SectionOf(elf, ".debug_line"),
                     SectionOf(elf, ".debug_line_str"),
                     SectionOf(elf, ".debug_str")};
  }
  return found->second;
}

std::optional<std::vector<LineRow>> DwarfReader::LinesOf(uint64_t unit) {
  Dwarf_Die skeleton = EntriesOf(unit).skeleton;
  const std::optional<uint64_t> table = NumberOf(skeleton, DW_AT_stmt_list);
  if (!table) return std::vector<LineRow>();
  return ReadLineRows(SectionsOf(skeleton), *table);
}

absl::string_view DwarfReader::PathOf(Dwarf_Die& function) {
  Dwarf_Attribute attribute;
  const std::optional<uint64_t> number =
      NumberOf(dwarf_attr_integrate(&function, DW_AT_decl_file, &attribute));
  if (!number) return "";
  const auto [found, is_new] = paths_.try_emplace(attribute.cu);
  std::vector<std::string>& paths = found->second;
  if (is_new) {
    uint8_t type = 0;
    Dwarf_Die unit;
    Dwarf_Die skeleton;
    dwarf_cu_info(attribute.cu, nullptr, &type, &unit, &skeleton, nullptr,
                  nullptr, nullptr);
    if (type == DW_UT_split_compile) unit = skeleton;
    if (const std::optional<uint64_t> table = NumberOf(unit, DW_AT_stmt_list)) {
      paths = ReadSourcePaths(SectionsOf(unit), *table,
                              TextOf(unit, DW_AT_comp_dir))
                  .value_or(std::vector<std::string>());
    }
  }
  return *number < paths.size() ? paths[*number] : absl::string_view();
}

const SourceFunction& DwarfReader::Describe(Dwarf_Die& function,
                                            std::optional<uint64_t> entry) {
  const auto [found, is_new] = functions_.try_emplace(function.addr);
  if (!is_new) return found->second;
  absl::string_view name = TextOf(function, DW_AT_linkage_name);
  if (name.empty()) name = TextOf(function, DW_AT_MIPS_linkage_name);
  if (entry) name = NameOfCode(name, program_.FunctionAt(*entry), *entry);
  if (name.empty()) name = TextOf(function, DW_AT_name);
  int line = 0;
  dwarf_decl_line(&function, &line);
  return found->second = {std::string(name), PathOf(function),
                          static_cast<uint32_t>(line)};
}

const SourceFunction& DwarfReader::SourceOf(uint64_t unit,
                                            const Routine& routine) {
  Dwarf_Die entry = EntryOf(unit, routine);
  return Describe(entry, routine.entry);
}

void DwarfReader::ReadScopes(uint64_t unit, const Routine& routine,
                             Scopes& scopes) {
  Dwarf_Die root = EntryOf(unit, routine);
  scopes.scopes = {{&Describe(root, routine.entry)}};
  scopes.ranges.clear();
  Walk(root, [&](Dwarf_Die& entry, uint32_t caller) -> std::optional<uint32_t> {
    const int tag = dwarf_tag(&entry);
    if (tag == DW_TAG_lexical_block) return caller;
    Dwarf_Attribute attribute;
    Dwarf_Die origin;
    if (tag != DW_TAG_inlined_subroutine ||
        dwarf_formref_die(dwarf_attr(&entry, DW_AT_abstract_origin, &attribute),
                          &origin) == nullptr)
      return std::nullopt;
    const uint32_t own = scopes.scopes.size();
    scopes.scopes.push_back(
        {&Describe(origin, std::nullopt), caller,
         static_cast<uint32_t>(NumberOf(entry, DW_AT_call_line).value_or(0)),
         static_cast<uint32_t>(
             NumberOf(entry, kGnuDiscriminator).value_or(0))});
    ForEachRange(entry, [&](AddressRange range) {
      scopes.ranges.emplace_back(range, own);
    });
    return own;
  });
}

}  // namespace afdo
