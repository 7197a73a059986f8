#include "afdo/binary/elf_file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>

#include <algorithm>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "afdo/io/codecs.h"
#include "afdo/io/compression.h"

namespace afdo {
namespace {

struct Section {
  Elf_Scn* handle;
  GElf_Shdr header;
  absl::string_view name;
};

std::vector<Section> SectionsOf(Elf* elf) {
  std::vector<Section> sections;
  size_t names = 0;
  elf_getshdrstrndx(elf, &names);
  for (Section one = {}; (one.handle = elf_nextscn(elf, one.handle));) {
    if (gelf_getshdr(one.handle, &one.header) == nullptr) continue;
    one.name =
        absl::NullSafeStringView(elf_strptr(elf, names, one.header.sh_name));
    sections.push_back(one);
  }
  return sections;
}

std::optional<Section> FindSection(Elf* elf, absl::string_view name) {
  for (const Section& section : SectionsOf(elf)) {
    absl::string_view rest = section.name;
    if (rest == name ||
        (absl::ConsumePrefix(&rest, ".z") && rest == name.substr(1)))
      return section;
  }
  return std::nullopt;
}

absl::string_view ViewOf(const Elf_Data* data) {
  if (data == nullptr || data->d_buf == nullptr) return {};
  return {static_cast<const char*>(data->d_buf), data->d_size};
}

}  // namespace

absl::string_view SectionOf(Elf* elf, absl::string_view name) {
  const std::optional<Section> section = FindSection(elf, name);
  return section ? ViewOf(elf_getdata(section->handle, nullptr)) : "";
}

absl::StatusOr<ElfFile> ElfFile::Open(const std::string& path) {
  [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
  ElfFile file;
  file.path_ = path;
  // A path from a recording may by now be a pipe's.
  file.file_ =
      FileDescriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!file.file_.valid()) return FileError(path, "open");
  file.elf_.reset(elf_begin(file.file_.get(), ELF_C_READ_MMAP, nullptr));
  Elf* const elf = file.handle();
  if (gelf_getehdr(elf, &file.header_) == nullptr)
    return file.Error("not an ELF program, library or object file");
  size_t size = 0;
  const char* const bytes = elf_rawfile(elf, &size);
  file.bytes_ = {bytes, size};
  const void* id = nullptr;
  if (const ssize_t id_size = dwelf_elf_gnu_build_id(elf, &id); id_size > 0)
    file.build_id_ = {static_cast<const char*>(id),
                      static_cast<size_t>(id_size)};
  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr(elf, i, &segment) != nullptr; ++i) {
    if (segment.p_type == PT_LOAD) file.segments_.push_back(segment);
  }
  return file;
}

absl::Status ElfFile::Error(absl::string_view cause) const {
  return absl::InvalidArgumentError(absl::StrCat(path_, ": ", cause));
}

bool ElfFile::is_linked() const {
  return header_.e_type == ET_EXEC || header_.e_type == ET_DYN;
}

bool ElfFile::has_code() const {
  const std::optional<Section> text = FindSection(handle(), ".text");
  return !text || text->header.sh_type != SHT_NOBITS;
}

bool ElfFile::HasSection(absl::string_view name) const {
  const std::optional<Section> section = FindSection(handle(), name);
  return section && section->header.sh_type != SHT_NOBITS;
}

std::optional<uint64_t> ElfFile::CodeAddressOf(uint64_t offset) const {
  for (const GElf_Phdr& segment : segments_) {
    if ((segment.p_flags & PF_X) != 0 &&
        offset - segment.p_offset < segment.p_filesz)
      return offset - segment.p_offset + segment.p_vaddr;
  }
  return std::nullopt;
}

const GElf_Phdr* ElfFile::SegmentAt(uint64_t address) const {
  for (const GElf_Phdr& segment : segments_) {
    if (address - segment.p_vaddr < segment.p_filesz) return &segment;
  }
  return nullptr;
}

bool ElfFile::IsCode(uint64_t address) const {
  const GElf_Phdr* const segment = SegmentAt(address);
  return segment != nullptr && (segment->p_flags & PF_X) != 0;
}

absl::string_view ElfFile::BytesAt(uint64_t address) const {
  const GElf_Phdr* const segment = SegmentAt(address);
  if (segment == nullptr) return {};
  return absl::ClippedSubstr(
      absl::ClippedSubstr(bytes_, segment->p_offset, segment->p_filesz),
      address - segment->p_vaddr);
}

absl::StatusOr<std::vector<ElfSymbol>> ElfFile::Symbols() const {
  const std::optional<Section> table = FindSection(handle(), ".symtab");
  // The dynamic symbols alone would make a fresh profile look stale.
  if (!table) {
    return absl::NotFoundError(
        path_ +
        ": no symbol table, so it is stripped or cut short; name the "
        "unstripped program or its debug file");
  }
  const auto bad = [&] {
    return Error(absl::StrCat("bad symbol table: ", elf_errmsg(-1)));
  };
  Elf_Data* const data = elf_getdata(table->handle, nullptr);
  if (data == nullptr) return bad();
  std::vector<ElfSymbol> symbols;
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
    if (symbol.st_shndx == SHN_UNDEF) continue;
    const char* const name =
        elf_strptr(handle(), table->header.sh_link, symbol.st_name);
    if (name == nullptr) return bad();
    const int type = GELF_ST_TYPE(symbol.st_info);
    symbols.push_back({symbol.st_value,
                       symbol.st_size,
                       {name, std::strcspn(name, "@")},
                       type == STT_FUNC || type == STT_GNU_IFUNC});
  }
  return symbols;
}

absl::Status ElfFile::ExpandZstdSections() {
  constexpr uint32_t kZstd = 2;
  for (Section& section : SectionsOf(handle())) {
    GElf_Chdr how;
    if (gelf_getchdr(section.handle, &how) == nullptr || how.ch_type != kZstd)
      continue;
    Elf_Data* const data = elf_getdata(section.handle, nullptr);
    absl::string_view in = absl::ClippedSubstr(ViewOf(data), sizeof how);
    const absl::Status damaged =
        Error(absl::StrCat("the section ", section.name, " is damaged"));
    if (!IsPlausibleExpansion(in.size(), how.ch_size)) return damaged;
    RawVector<char>& expanded = expanded_.emplace_back(how.ch_size);
    absl::Span<char> out = absl::MakeSpan(expanded);
    const std::unique_ptr<Decompressor> decompressor = MakeZstdDecompressor();
    // A linker that uses threads writes several frames.
    while (!out.empty()) {
      if (!decompressor->Step(in, out).value_or(false)) return damaged;
    }
    data->d_buf = expanded.data();
    data->d_type = ELF_T_BYTE;
    section.header.sh_size = data->d_size = expanded.size();
    section.header.sh_flags &= ~uint64_t{SHF_COMPRESSED};
    gelf_update_shdr(section.handle, &section.header);
  }
  return absl::OkStatus();
}

}  // namespace afdo
