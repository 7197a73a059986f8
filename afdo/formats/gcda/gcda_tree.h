#ifndef AFDO_FORMATS_GCDA_GCDA_TREE_H_
#define AFDO_FORMATS_GCDA_GCDA_TREE_H_

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "afdo/io/input.h"
#include "gcov_model/gcda/gcda_file.h"

namespace afdo {

bool IsGcdaName(absl::string_view name);

// Opens a file under libgcov's lock, which is held until its end is read, so
// that a program that is exiting is never seen half way through its update.
absl::StatusOr<Input> OpenGcda(const std::string& path,
                               Digest* digest = nullptr,
                               size_t piece_size = Input::kPieceSize);

// Opens and reads one. Gives false if it is empty: a program that is killed
// while it exits leaves such a file, which holds no counts.
absl::StatusOr<bool> LoadGcda(const std::string& path, GcdaFile& file,
                              Digest* digest = nullptr);

// The warning for going on without some.
std::string DescribeEmptyFiles(const std::vector<std::string>& paths);

// Files by relative path. A lone .gcda file has the empty path.
using GcdaTree = std::map<std::string, GcdaFile>;

// Of a file that is streamed twice, only a merge can make sense, so that is an
// error.
absl::StatusOr<GcdaTree> LoadGcdaStream(Input& input);

}  // namespace afdo

#endif  // AFDO_FORMATS_GCDA_GCDA_TREE_H_
