#ifndef AFDO_BINARY_ELF_SYMBOLS_H_
#define AFDO_BINARY_ELF_SYMBOLS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace afdo {

// The functions that an ELF file's symbol table defines, without versions.
absl::StatusOr<std::vector<std::string>> DefinedFunctions(
    const std::string& path);

}  // namespace afdo

#endif  // AFDO_BINARY_ELF_SYMBOLS_H_
