#ifndef AFDO_IO_PATH_H_
#define AFDO_IO_PATH_H_

#include <string>

#include "absl/strings/string_view.h"

// Where a path leads.

namespace afdo {

// Stops in /proc, where a link such as /dev/stdout's stands for an open file.
// The last link may point to a file that does not exist yet.
std::string FollowSymlinks(const std::string& path);

// Absolute, after symlinks, and with no slash at the end. It need not exist.
std::string RealPath(const std::string& path);

// "." for a bare name.
std::string DirectoryOf(const std::string& path);

// What follows the last slash.
inline absl::string_view FileName(absl::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

// Whether `path` is standard input or another descriptor of ours, and was
// opened as the file `name`, which has been replaced since.
bool IsReplacedFile(const std::string& path, const std::string& name);

bool IsInProc(const std::string& path);

}  // namespace afdo

#endif  // AFDO_IO_PATH_H_
