#include "afdo/io/directory.h"

#include <dirent.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <set>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "afdo/io/file.h"
#include "afdo/io/temporary.h"

namespace afdo {

bool IsDirectory(const std::string& path) {
  struct stat status;
  return path != kStandardStream && stat(path.c_str(), &status) == 0 &&
         S_ISDIR(status.st_mode);
}

std::string JoinPath(absl::string_view directory, absl::string_view relative) {
  const bool slash = !directory.empty() && !relative.empty() &&
                     !absl::EndsWith(directory, "/");
  return absl::StrCat(directory, slash ? "/" : "", relative);
}

absl::StatusOr<std::vector<std::string>> ListFiles(
    const std::string& directory) {
  std::vector<std::string> files;
  absl::flat_hash_set<FileIdentity> visited;
  // Links come last, so that `latest -> 2027-01-02` is seen by its real name.
  std::set<std::pair<bool, std::string>> pending = {{false, ""}};
  while (!pending.empty()) {
    const auto [linked, relative] = pending.extract(pending.begin()).value();
    const std::string path = JoinPath(directory, relative);
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(path.c_str()),
                                                      closedir);
    struct stat status;
    if (listing == nullptr || fstat(dirfd(listing.get()), &status) != 0)
      return FileError(path, "list");
    if (!visited.insert(IdentityOf(status)).second) continue;
    for (errno = 0; const dirent* entry = readdir(listing.get()); errno = 0) {
      const absl::string_view name = entry->d_name;
      if (name == "." || name == ".." ||
          absl::StartsWith(name, kTemporaryPrefix))
        continue;
      const bool unsure =
          entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN;
      if (entry->d_type == DT_DIR ||
          (unsure && IsDirectory(JoinPath(path, name)))) {
        pending.emplace(linked || entry->d_type == DT_LNK,
                        JoinPath(relative, name));
      } else if ((entry->d_type == DT_REG || unsure) &&
                 !absl::StartsWith(name, "._")) {
        files.push_back(JoinPath(relative, name));
      }
    }
    if (errno != 0) return FileError(path, "list");
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace afdo
