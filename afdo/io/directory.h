#ifndef AFDO_IO_DIRECTORY_H_
#define AFDO_IO_DIRECTORY_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace afdo {

bool IsDirectory(const std::string& path);

// The files at any depth under `directory` as sorted
// paths relative to it. Symlinks are followed, but each directory is visited
// once. What a killed merge left behind is passed over, and so are the "._NAME"
// files in which macOS keeps the attributes of a copy.
absl::StatusOr<std::vector<std::string>> ListFiles(
    const std::string& directory);

// "DIRECTORY/RELATIVE", with one slash.
std::string JoinPath(absl::string_view directory, absl::string_view relative);

}  // namespace afdo

#endif  // AFDO_IO_DIRECTORY_H_
