#include "afdo/analysis/staleness.h"

#include <fcntl.h>
#include <gelf.h>

#include <cstring>
#include <memory>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/llvm/hashed_names.h"
#include "afdo/io/file.h"
#include "afdo/transform/clone_name.h"
#include "gcov_model/llvm_names.h"

namespace afdo {
namespace {

using NameSet = absl::flat_hash_set<std::string>;

absl::Status Refuse(const std::string& path, absl::string_view cause) {
  return absl::InvalidArgumentError(absl::StrCat(path, ": ", cause));
}

// Returns false if libelf fails.
bool AddFunctions(Elf* elf, Elf_Scn* table, size_t strings, NameSet& names) {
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
    const absl::string_view name(text, std::strcspn(text, "@"));  // No version.
    names.emplace(name);
    names.emplace(BeforeFirstDot(name));
  }
  return true;
}

absl::StatusOr<NameSet> DefinedFunctions(const std::string& path) {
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
    NameSet names;
    if (AddFunctions(elf.get(), section, header.sh_link, names)) return names;
    return Refuse(path, absl::StrCat("bad symbol table: ", elf_errmsg(-1)));
  }
  // The dynamic symbols alone would make a fresh profile look stale.
  return Refuse(path,
                "no symbol table, so it is stripped or cut short; name the "
                "unstripped program or its debug file");
}

}  // namespace

absl::StatusOr<Staleness> MeasureStaleness(const Overview& overview,
                                           const SymbolTable& symbols,
                                           const std::string& binary,
                                           size_t limit) {
  AFDO_ASSIGN_OR_RETURN(const NameSet defined, DefinedFunctions(binary));
  absl::flat_hash_set<uint64_t> hashes;
  const auto is_defined = [&](absl::string_view name) {
    if (!IsHashedName(name)) return defined.contains(BeforeFirstDot(name));
    if (hashes.empty()) {
      for (const std::string& text : defined) hashes.insert(HashOfName(text));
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
