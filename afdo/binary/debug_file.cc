#include "afdo/binary/debug_file.h"

#include <elfutils/libdwelf.h>
#include <zlib.h>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "afdo/io/path.h"

namespace afdo {

bool HasLineTable(const ElfFile& file) {
  return file.HasSection(".debug_line") && file.HasSection(".debug_info");
}

std::optional<ElfFile> FindDebugFile(const ElfFile& program,
                                     std::vector<std::string> candidates) {
  constexpr absl::string_view kSystem = "/usr/lib/debug";
  const std::string id = absl::BytesToHexString(program.build_id());
  if (!id.empty()) {
    candidates.push_back(absl::StrCat(kSystem, "/.build-id/", id.substr(0, 2),
                                      "/", id.substr(2), ".debug"));
  }
  GElf_Word checksum = 0;
  const char* const link = dwelf_elf_gnu_debuglink(program.handle(), &checksum);
  if (link != nullptr) {
    const std::string here = DirectoryOf(RealPath(program.path()));
    candidates.push_back(absl::StrCat(here, "/", link));
    candidates.push_back(absl::StrCat(here, "/.debug/", link));
    candidates.push_back(absl::StrCat(kSystem, here, "/", link));
  }
  const auto is_same_build = [&](const ElfFile& file) {
    if (!id.empty()) return file.build_id() == program.build_id();
    const absl::string_view bytes = file.bytes();
    return link != nullptr &&
           crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()),
                   bytes.size()) == checksum;
  };
  for (const std::string& path : candidates) {
    absl::StatusOr<ElfFile> file = ElfFile::Open(path);
    if (file.ok() && HasLineTable(*file) && is_same_build(*file))
      return *std::move(file);
  }
  return std::nullopt;
}

}  // namespace afdo
