#ifndef AFDO_BINARY_ELF_FILE_H_
#define AFDO_BINARY_ELF_FILE_H_

#include <gelf.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "afdo/base/raw_vector.h"
#include "afdo/io/file.h"

namespace afdo {

struct ElfSymbol {
  uint64_t address;
  uint64_t size;
  absl::string_view name;  // Without a version.
  bool is_function;
};

// A mapped ELF file, into which the views that it gives point.
class ElfFile {
 public:
  static absl::StatusOr<ElfFile> Open(const std::string& path);

  const std::string& path() const { return path_; }
  Elf* handle() const { return elf_.get(); }
  const GElf_Ehdr& header() const { return header_; }
  absl::string_view bytes() const { return bytes_; }
  absl::string_view build_id() const { return build_id_; }  // Or nothing.

  // A program or a shared library, and not an object file.
  bool is_linked() const;
  // A file of debug information has only the headers of the code.
  bool has_code() const;
  // With content, perhaps under the name that old tools give a compressed one.
  bool HasSection(absl::string_view name) const;

  // Where the code at an offset in the file is loaded, if there is any.
  std::optional<uint64_t> CodeAddressOf(uint64_t offset) const;
  bool IsCode(uint64_t address) const;
  // What the file loads from `address` to the end of its segment.
  absl::string_view BytesAt(uint64_t address) const;

  // Those that it defines. NotFound if it has no symbol table.
  absl::StatusOr<std::vector<ElfSymbol>> Symbols() const;

  // libdw expands the sections that zlib compressed, but not those of zstd.
  absl::Status ExpandZstdSections();

  absl::Status Error(absl::string_view cause) const;

 private:
  ElfFile() = default;

  const GElf_Phdr* SegmentAt(uint64_t address) const;

  std::string path_;
  FileDescriptor file_;
  std::unique_ptr<Elf, int (*)(Elf*)> elf_{nullptr, elf_end};
  GElf_Ehdr header_ = {};
  absl::string_view bytes_;
  absl::string_view build_id_;
  std::vector<GElf_Phdr> segments_;
  std::vector<RawVector<char>> expanded_;
};

// The section's content as it is in memory, or nothing.
absl::string_view SectionOf(Elf* elf, absl::string_view name);

}  // namespace afdo

#endif  // AFDO_BINARY_ELF_FILE_H_
