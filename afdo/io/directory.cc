#include "afdo/io/directory.h"

#include <dirent.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <set>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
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

bool IsHidden(absl::string_view relative) {
  return absl::StartsWith(relative, ".") || absl::StrContains(relative, "/.");
}

absl::StatusOr<std::vector<std::string>> ListFiles(
    const std::string& directory) {
  AFDO_ASSIGN_OR_RETURN(DirectoryListing found, ListDirectory(directory));
  if (!found.unlisted.empty()) return found.unlisted[0].second;
  return std::move(found.files);
}

absl::StatusOr<DirectoryListing> ListDirectory(const std::string& directory) {
  // Other hidden directories may hold .gcda files, as libtool's .libs does.
  constexpr std::array<absl::string_view, 6> kNeverEntered = {
      "lost+found", ".git", ".snap", ".snapshot", ".snapshots", ".zfs"};
  DirectoryListing found;
  absl::flat_hash_set<FileIdentity> visited;
  // Links come last, so that `latest -> 2027-01-02` is seen by its real name.
  // Only what a link does not lead to is seen by a hidden one.
  enum Way { kPlain, kLinked, kHidden };
  std::set<std::pair<Way, std::string>> pending = {{kPlain, ""}};
  while (!pending.empty()) {
    const auto [way, relative] = pending.extract(pending.begin()).value();
    const std::string path = JoinPath(directory, relative);
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(path.c_str()),
                                                      closedir);
    struct stat status;
    if (listing == nullptr || fstat(dirfd(listing.get()), &status) != 0) {
      if (relative.empty()) return FileError(path, "list");
      found.unlisted.emplace_back(relative, FileError(path, "list"));
      continue;
    }
    if (!visited.insert(IdentityOf(status)).second) continue;
    for (errno = 0; const dirent* entry = readdir(listing.get()); errno = 0) {
      const absl::string_view name = entry->d_name;
      if (name == "." || name == ".." ||
          absl::StartsWith(name, kTemporaryPrefix))
        continue;
      const bool unsure =
          entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN;
      const bool is_directory = entry->d_type == DT_DIR ||
                                (unsure && IsDirectory(JoinPath(path, name)));
      if (is_directory && !std::ranges::contains(kNeverEntered, name)) {
        pending.emplace(std::max(way, name[0] == '.'            ? kHidden
                                      : entry->d_type == DT_LNK ? kLinked
                                                                : kPlain),
                        JoinPath(relative, name));
      } else if (!absl::StartsWith(name, "._")) {
        (!is_directory && (entry->d_type == DT_REG || unsure)
             ? found.files
             : found.passed_over)
            .push_back(JoinPath(relative, name));
      }
    }
    if (errno != 0) return FileError(path, "list");
  }
  std::ranges::sort(found.files);
  std::ranges::sort(found.passed_over);
  return found;
}

}  // namespace afdo
