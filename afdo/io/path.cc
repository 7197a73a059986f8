#include "afdo/io/path.h"

#include <linux/magic.h>
#include <sys/vfs.h>

#include <filesystem>

#include "afdo/io/file.h"

namespace afdo {

namespace fs = std::filesystem;

std::string FollowSymlinks(const std::string& path) {
  constexpr int kMostLinks = 40;
  fs::path place = path;
  for (int i = 0; i < kMostLinks && !IsInProc(place); ++i) {
    std::error_code not_a_link;
    const fs::path target = fs::read_symlink(place, not_a_link);
    if (not_a_link) break;
    place = place.parent_path() / target;
  }
  return place;
}

std::string RealPath(const std::string& path) {
  std::error_code error;
  const fs::path real =
      fs::weakly_canonical(fs::absolute(FollowSymlinks(path), error), error);
  // Whoever uses the path meets the error too, and can report it.
  return error ? path : (real / "").parent_path().string();
}

std::string DirectoryOf(const std::string& path) {
  const fs::path parent = fs::path(path).parent_path();
  return parent.empty() ? "." : parent;
}

bool IsReplacedFile(const std::string& path, const std::string& name) {
  if (path != kStandardStream && !path.starts_with("/dev/") &&
      !path.starts_with("/proc/"))
    return false;
  std::error_code not_a_link;
  return fs::read_symlink(
             FollowSymlinks(path == kStandardStream ? "/dev/stdin" : path),
             not_a_link) == RealPath(name) + " (deleted)";
}

bool IsInProc(const std::string& path) {
  struct statfs system;
  return statfs(DirectoryOf(path).c_str(), &system) == 0 &&
         system.f_type == PROC_SUPER_MAGIC;
}

}  // namespace afdo
