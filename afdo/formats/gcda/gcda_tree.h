#ifndef AFDO_FORMATS_GCDA_GCDA_TREE_H_
#define AFDO_FORMATS_GCDA_GCDA_TREE_H_

#include <map>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "afdo/io/input.h"
#include "gcov_model/gcda/gcda_file.h"

namespace afdo {

bool IsGcdaName(absl::string_view name);

// The .gcda files under `directory`, as sorted relative paths, apart from those
// in an `output` directory inside it. The other files go to `check_other`. None
// is an error, unless `directory` is the output, and so is a half-changed tree.
absl::StatusOr<std::vector<std::string>> ListGcdaTree(
    const std::string& directory, const std::string& output,
    absl::FunctionRef<absl::Status(const std::string& path)> check_other);

// Opens a file under libgcov's lock, which is held until its end is read, so
// that a program that is exiting is never seen half way through its update.
absl::StatusOr<Input> OpenGcda(const std::string& path,
                               Digest* digest = nullptr);

// Files by relative path. A lone .gcda file has the empty path.
using GcdaTree = std::map<std::string, GcdaFile>;

// Loads a .gcda file or a stream. Of a file that is streamed twice, only a
// merge can make sense, so that is an error.
absl::StatusOr<GcdaTree> LoadGcdaTree(Input& input);

// The same, or the .gcda files under a directory. None is an error.
absl::StatusOr<GcdaTree> LoadGcdaTree(const std::string& path);

}  // namespace afdo

#endif  // AFDO_FORMATS_GCDA_GCDA_TREE_H_
