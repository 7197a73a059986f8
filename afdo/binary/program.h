#ifndef AFDO_BINARY_PROGRAM_H_
#define AFDO_BINARY_PROGRAM_H_

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "afdo/binary/decoder.h"
#include "afdo/binary/elf_file.h"

namespace afdo {

inline constexpr char kHowToBuild[] =
    "build it with -g (with Clang's -gline-tables-only, add "
    "-fdebug-info-for-profiling; for Cargo, set debug = 1)";

// An executable, a library or a kernel whose samples can become a profile.
class Program {
 public:
  // Says what to do if the file is none. `debug_files` may hold its line table.
  static absl::StatusOr<std::unique_ptr<Program>> Open(
      const std::string& path, const std::vector<std::string>& debug_files);

  const std::string& path() const { return code_.path(); }
  const ElfFile& code() const { return code_; }
  const ElfFile& debug_file() const { return debug_ ? *debug_ : code_; }
  Machine machine() const;

  std::optional<uint64_t> AddressOfSymbol(absl::string_view name) const;
  // The symbols of the last function that starts at or before `address`.
  absl::Span<const ElfSymbol> FunctionAt(uint64_t address) const;

  // How many of the addresses are inside an instruction, and so cannot be from
  // a run of this build. Threads may ask together.
  size_t CountMisfits(absl::Span<const uint64_t> addresses) const;

 private:
  explicit Program(ElfFile code) : code_(std::move(code)) {}

  ElfFile code_;
  std::optional<ElfFile> debug_;
  std::vector<ElfSymbol> functions_;  // By address.
  std::vector<ElfSymbol> other_symbols_;

  mutable std::mutex mutex_;
  mutable std::optional<Decoder> decoder_;
  // By a function's address, whether each of its bytes starts an instruction.
  mutable absl::flat_hash_map<uint64_t, std::vector<bool>> starts_;
};

}  // namespace afdo

#endif  // AFDO_BINARY_PROGRAM_H_
