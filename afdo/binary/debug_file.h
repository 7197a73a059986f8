#ifndef AFDO_BINARY_DEBUG_FILE_H_
#define AFDO_BINARY_DEBUG_FILE_H_

#include <optional>
#include <string>
#include <vector>

#include "afdo/binary/elf_file.h"

namespace afdo {

bool HasLineTable(const ElfFile& file);

// The file with the line table of this very build of `program`: one of
// `candidates`, or where a debugger looks for its build ID or its debug link.
std::optional<ElfFile> FindDebugFile(const ElfFile& program,
                                     std::vector<std::string> candidates);

}  // namespace afdo

#endif  // AFDO_BINARY_DEBUG_FILE_H_
