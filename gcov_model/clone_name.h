#ifndef GCOV_MODEL_CLONE_NAME_H_
#define GCOV_MODEL_CLONE_NAME_H_

#include <string>

#include "absl/strings/string_view.h"

namespace afdo {

// A name as GCC 16 sees it. Suffixes that it gives a function before it reads
// the profile, such as `._omp_fn.0`, are part of the root.
struct CloneName {
  absl::string_view root;
  // The suffixes that GCC 16 strips, without the others, such as `.cold`.
  std::string stripped_suffixes;
};

CloneName SplitCloneName(absl::string_view name);

// Without the suffixes of GCC's clones and aliases, which Clang never makes.
absl::string_view WithoutGccSuffixes(absl::string_view name);

// The function that a `.localalias` is another name of, or else `name`.
absl::string_view AliasedName(absl::string_view name);

// The name as GCC up to 15 sees it: up to the first dot, unless that is empty.
absl::string_view BeforeFirstDot(absl::string_view name);

}  // namespace afdo

#endif  // GCOV_MODEL_CLONE_NAME_H_
