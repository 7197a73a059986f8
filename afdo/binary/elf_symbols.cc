#include "afdo/binary/elf_symbols.h"

#include <fcntl.h>
#include <gelf.h>

#include <cstring>
#include <memory>

#include "absl/strings/str_cat.h"
#include "afdo/io/file.h"

namespace afdo {
namespace {

absl::Status Refuse(const std::string& path, absl::string_view cause) {
  return absl::InvalidArgumentError(absl::StrCat(path, ": ", cause));
}

// Returns false if libelf fails.
bool AddFunctions(Elf* elf, Elf_Scn* table, size_t strings,
                  std::vector<std::string>& names) {
  Elf_Data* const data = elf_getdata(table, nullptr);
  if (data == nullptr) return false;
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
    const int type = GELF_ST_TYPE(symbol.st_info);
    if (symbol.st_shndx == SHN_UNDEF ||
        (type != STT_FUNC && type != STT_GNU_IFUNC)) {
      continue;
    }
    const char* const text = elf_strptr(elf, strings, symbol.st_name);
    if (text == nullptr) return false;
    names.emplace_back(text, std::strcspn(text, "@"));
  }
  return true;
}

}  // namespace

absl::StatusOr<std::vector<std::string>> DefinedFunctions(
    const std::string& path) {
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.valid()) return FileError(path, "open");
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, int (*)(Elf*)> elf(
      elf_begin(file.get(), ELF_C_READ, nullptr), elf_end);
  if (elf_kind(elf.get()) != ELF_K_ELF)
    return Refuse(path, "not an ELF program, library or object file");
  for (Elf_Scn* section = elf_nextscn(elf.get(), nullptr); section != nullptr;
       section = elf_nextscn(elf.get(), section)) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr ||
        header.sh_type != SHT_SYMTAB) {
      continue;
    }
    std::vector<std::string> names;
    if (AddFunctions(elf.get(), section, header.sh_link, names)) return names;
    return Refuse(path, absl::StrCat("bad symbol table: ", elf_errmsg(-1)));
  }
  // The dynamic symbols alone would make a fresh profile look stale.
  return Refuse(path,
                "no symbol table, so it is stripped or cut short; name the "
                "unstripped program or its debug file");
}

}  // namespace afdo
