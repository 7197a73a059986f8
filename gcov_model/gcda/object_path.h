#ifndef GCOV_MODEL_GCDA_OBJECT_PATH_H_
#define GCOV_MODEL_GCDA_OBJECT_PATH_H_

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"

// The paths of .gcda files in a tree. Under -fprofile-generate=DIR, GCC folds
// an object's whole path into one name: /ci/job1/a.o has #ci#job1#a.gcda. So
// here '#' separates directories just as '/' does.

namespace afdo {

inline constexpr absl::string_view kSeparators = "/#";

// "a.gcda" for both "ci/a.gcda" and "#ci#a.gcda".
absl::string_view ObjectName(absl::string_view path);

// "ci/job1/a.gcda" for "#ci#job1#a.gcda".
std::string Unfolded(absl::string_view path);

// The size of the longest end that two paths share and that starts with a
// whole name.
size_t SharedEnd(absl::string_view a, absl::string_view b);

// Whether two directories are where a build system puts the objects of two
// targets, which may well compile the same sources.
bool AreOfTwoTargets(absl::string_view a, absl::string_view b);

// Applies the last pair of an old and a new prefix that matches. A prefix is
// made of whole names, with either separator, and one at its start or end makes
// no difference. It matches at the start of `path` or of its folded name, which
// stays folded. The result is relative, and `..` stops at its start.
std::string MapObjectPath(
    absl::string_view path,
    const std::vector<std::pair<std::string, std::string>>& prefixes);

}  // namespace afdo

#endif  // GCOV_MODEL_GCDA_OBJECT_PATH_H_
