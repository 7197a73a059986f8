#ifndef AFDO_IO_DIRECTORY_H_
#define AFDO_IO_DIRECTORY_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace afdo {

bool IsDirectory(const std::string& path);

// What is at any depth under a directory, as sorted paths relative to it.
struct DirectoryListing {
  std::vector<std::string> files;  // With links that lead to no directory.
  // Pipes and devices, and directories that hold only the system's or copies.
  std::vector<std::string> passed_over;
  std::vector<std::pair<std::string, absl::Status>> unlisted;  // Directories.
};

// Symlinks are followed, but each directory is visited once. What a killed
// merge left behind is not listed, nor are the "._NAME" files in which macOS
// keeps the attributes of a copy.
absl::StatusOr<DirectoryListing> ListDirectory(const std::string& directory);

// Only the files. Fails unless it can list them all.
absl::StatusOr<std::vector<std::string>> ListFiles(
    const std::string& directory);

// Whether a part of a relative path starts with a dot.
bool IsHidden(absl::string_view relative);

// "DIRECTORY/RELATIVE", with one slash.
std::string JoinPath(absl::string_view directory, absl::string_view relative);

}  // namespace afdo

#endif  // AFDO_IO_DIRECTORY_H_
