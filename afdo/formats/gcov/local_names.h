#ifndef AFDO_FORMATS_GCOV_LOCAL_NAMES_H_
#define AFDO_FORMATS_GCOV_LOCAL_NAMES_H_

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"

// GCC 16 confuses same-named functions of different files, unless each is
// spelled NAME.lto_priv.N with an N of its own. Deriving N from the file lets
// a reader tell this spelling from the compiler's own clones, and undo it.
// Stored profiles hold these numbers, so their derivation must never change.

namespace afdo {

// Two files' numbers can collide, so each file has this many.
inline constexpr uint32_t kLocalNameVariants = 16;

// The part of a path by which GCC 16 matches files.
absl::string_view BaseName(absl::string_view path);

// ".lto_priv.N", where N has nine digits.
std::string LocalSuffix(absl::string_view path, uint32_t variant);

// Removes a suffix that LocalSuffix() gave for this file, if there is one.
absl::string_view WithoutLocalSuffix(absl::string_view name,
                                     absl::string_view path);

// Whether `name` ends as LocalSuffix() would for some file.
bool MayHaveLocalSuffix(absl::string_view name);

}  // namespace afdo

#endif  // AFDO_FORMATS_GCOV_LOCAL_NAMES_H_
