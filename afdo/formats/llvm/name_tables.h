#ifndef AFDO_FORMATS_LLVM_NAME_TABLES_H_
#define AFDO_FORMATS_LLVM_NAME_TABLES_H_

#include <cstdint>
#include <vector>

#include "absl/strings/string_view.h"
#include "gcov_model/profile.h"

namespace afdo::llvm {

// The tables that a binary file's indices refer to.
struct NameTables {
  struct IndexedFrame {
    uint32_t name;
    Location location;

    auto operator<=>(const IndexedFrame&) const = default;
  };

  std::vector<absl::string_view> names;  // Sorted.
  // Sorted by frames, so that a context's callees come straight after it.
  std::vector<std::vector<IndexedFrame>> contexts;

  // For each symbol, its index in `names`.
  std::vector<uint32_t> name_index;
  // For each function's symbol, its index in `contexts` if the profile is
  // context-sensitive, and otherwise in `names`.
  std::vector<uint32_t> function_index;
};

// `profile` must be in canonical order, and outlive the result.
NameTables MakeNameTables(const Profile& profile);

}  // namespace afdo::llvm

#endif  // AFDO_FORMATS_LLVM_NAME_TABLES_H_
