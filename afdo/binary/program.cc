#include "afdo/binary/program.h"

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/binary/debug_file.h"

namespace afdo {
namespace {

absl::Status CheckCode(const ElfFile& file) {
  const GElf_Ehdr& header = file.header();
  if ((header.e_machine != EM_X86_64 && header.e_machine != EM_AARCH64) ||
      header.e_ident[EI_CLASS] != ELFCLASS64 ||
      header.e_ident[EI_DATA] != ELFDATA2LSB)
    return file.Error("only programs for x86-64 and AArch64 are supported");
  if (!file.is_linked())
    return file.Error(
        "this is an object file or a kernel module, and not a linked program "
        "or library");
  if (!file.has_code())
    return file.Error(
        "this debug file has no code; name the program too, with another "
        "--program");
  if (header.e_shoff > file.bytes().size())
    return file.Error("the file is cut short");
  return absl::OkStatus();
}

absl::Status NoLineTable(const ElfFile& file) {
  return file.Error(
      absl::StrCat("it has no line table; ", kHowToBuild,
                   ", or name its debug file with another --program",
                   file.build_id().empty() ? "" : ". The build ID is ",
                   absl::BytesToHexString(file.build_id())));
}

}  // namespace

absl::StatusOr<std::unique_ptr<Program>> Program::Open(
    const std::string& path, const std::vector<std::string>& debug_files) {
  AFDO_ASSIGN_OR_RETURN(ElfFile file, ElfFile::Open(path));
  AFDO_RETURN_IF_ERROR(CheckCode(file));
  std::unique_ptr<Program> program(new Program(std::move(file)));
  ElfFile& code = program->code_;
  if (!HasLineTable(code)) {
    program->debug_ = FindDebugFile(code, debug_files);
    if (!program->debug_) return NoLineTable(code);
  }
  ElfFile& debug = program->debug_ ? *program->debug_ : code;
  if (code.HasSection(".pseudo_probe") || debug.HasSection(".pseudo_probe")) {
    return code.Error(
        "it was built with -fpseudo-probe-for-profiling; make its profile with "
        "llvm-profgen, and merge that");
  }
  AFDO_RETURN_IF_ERROR(debug.ExpandZstdSections());
  absl::StatusOr<std::vector<ElfSymbol>> symbols = debug.Symbols();
  if (absl::IsNotFound(symbols.status())) symbols = code.Symbols();
  AFDO_RETURN_IF_ERROR(symbols.status());
  for (const ElfSymbol& symbol : *symbols)
    (symbol.is_function ? program->functions_ : program->other_symbols_)
        .push_back(symbol);
  std::ranges::stable_sort(program->functions_, {}, &ElfSymbol::address);
  return program;
}

Machine Program::machine() const {
  return code_.header().e_machine == EM_X86_64 ? Machine::kX86 : Machine::kArm;
}

std::optional<uint64_t> Program::AddressOfSymbol(absl::string_view name) const {
  for (const std::vector<ElfSymbol>* symbols : {&other_symbols_, &functions_}) {
    const auto found = std::ranges::find(*symbols, name, &ElfSymbol::name);
    if (found != symbols->end()) return found->address;
  }
  return std::nullopt;
}

absl::Span<const ElfSymbol> Program::FunctionAt(uint64_t address) const {
  const auto end =
      std::ranges::upper_bound(functions_, address, {}, &ElfSymbol::address);
  if (end == functions_.begin()) return {};
  const auto begin = std::ranges::lower_bound(functions_, end[-1].address, {},
                                              &ElfSymbol::address);
  return {&*begin, static_cast<size_t>(end - begin)};
}

size_t Program::CountMisfits(absl::Span<const uint64_t> addresses) const {
  const std::lock_guard lock(mutex_);
  if (!decoder_) decoder_.emplace(machine());
  std::vector<Instruction> instructions;
  return std::ranges::count_if(addresses, [&](uint64_t address) {
    const absl::Span<const ElfSymbol> symbols = FunctionAt(address);
    if (symbols.empty()) return false;
    const uint64_t start = symbols[0].address;
    const auto [found, is_new] = starts_.try_emplace(start);
    std::vector<bool>& starts = found->second;
    if (is_new) {
      const absl::string_view code =
          code_.BytesAt(start).substr(0, symbols[0].size);
      instructions.clear();
      decoder_->Decode(code, 0, instructions);
      starts.resize(code.size());
      for (const Instruction& one : instructions) starts[one.address] = true;
    }
    return address - start < starts.size() && !starts[address - start];
  });
}

}  // namespace afdo
