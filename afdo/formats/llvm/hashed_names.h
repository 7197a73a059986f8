#ifndef AFDO_FORMATS_LLVM_HASHED_NAMES_H_
#define AFDO_FORMATS_LLVM_HASHED_NAMES_H_

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "gcov_model/profile.h"

namespace afdo {

// The first 8 bytes of a name's MD5.
uint64_t Md5OfName(absl::string_view name);

// The same, or the hash that the name spells.
uint64_t HashOfName(absl::string_view name);

// A map for RemapSymbols() that gives each hash the name that it is of, where
// the table knows one.
std::vector<SymbolId> NamesOfHashes(SymbolTable& symbols);

// Whether a function is still known by its hash alone.
bool UsesHashedNames(const Profile& profile, int jobs);

// Replaces every name by its hash. Fails if two would become one.
absl::Status HashNames(Profile& profile, int jobs);

}  // namespace afdo

#endif  // AFDO_FORMATS_LLVM_HASHED_NAMES_H_
