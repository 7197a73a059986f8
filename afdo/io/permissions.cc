#include "afdo/io/permissions.h"

#include <endian.h>
#include <linux/limits.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <tuple>
#include <vector>

#include "afdo/base/status_macros.h"
#include "afdo/io/file.h"

namespace afdo {
namespace {

constexpr const char* kAccessAcl = "system.posix_acl_access";
constexpr const char* kDefaultAcl = "system.posix_acl_default";

// The old group's members become others, and the new group's may have been in
// any class, so each of the two gets what all of those had. `acl` is in the
// kernel's encoding.
void NarrowForAnotherGroup(std::string& acl) {
  constexpr size_t kHeaderSize = sizeof(posix_acl_xattr_header);
  std::vector<posix_acl_xattr_entry> entries((acl.size() - kHeaderSize) /
                                             sizeof(posix_acl_xattr_entry));
  const size_t size = entries.size() * sizeof(posix_acl_xattr_entry);
  std::memcpy(entries.data(), acl.data() + kHeaderSize, size);
  const auto common_to = [&](uint16_t tags) {
    uint16_t common = UINT16_MAX;
    for (const posix_acl_xattr_entry& entry : entries) {
      if ((le16toh(entry.e_tag) & tags) != 0) common &= entry.e_perm;
    }
    return common;
  };
  const uint16_t others = common_to(ACL_GROUP_OBJ | ACL_MASK | ACL_OTHER);
  const uint16_t group = others & common_to(ACL_GROUP);
  for (posix_acl_xattr_entry& entry : entries) {
    if (le16toh(entry.e_tag) == ACL_GROUP_OBJ) entry.e_perm = group;
    if (le16toh(entry.e_tag) == ACL_OTHER) entry.e_perm = others;
  }
  std::memcpy(acl.data() + kHeaderSize, entries.data(), size);
}

mode_t NarrowedForAnotherGroup(mode_t mode) {
  const mode_t common = mode & (mode >> 3) & S_IRWXO;
  return (mode & ~(S_ISGID | S_IRWXG | S_IRWXO)) | common << 3 | common;
}

// Returns whether there is such an ACL.
absl::StatusOr<bool> CopyAcl(const std::string& old_path, const char* which,
                             bool same_group, int descriptor) {
  ssize_t size = getxattr(old_path.c_str(), which, nullptr, 0);
  if (size == 0 || (size < 0 && (errno == ENODATA || errno == ENOTSUP))) {
    if (fgetxattr(descriptor, which, nullptr, 0) > 0 &&
        fremovexattr(descriptor, which) != 0) {
      return FileError(old_path,
                       "remove the ACL that its replacement inherits");
    }
    return false;
  }
  // It may have grown since.
  std::string acl(XATTR_SIZE_MAX, '\0');
  size = getxattr(old_path.c_str(), which, acl.data(), acl.size());
  if (size <= 0) return FileError(old_path, "read its ACL");
  acl.resize(size);
  if (!same_group) NarrowForAnotherGroup(acl);
  if (fsetxattr(descriptor, which, acl.data(), acl.size(), 0) != 0) {
    return FileError(old_path, "keep its ACL");
  }
  return true;
}

struct stat StatusOf(int descriptor) {
  struct stat status = {};
  fstat(descriptor, &status);
  return status;
}

}  // namespace

absl::StatusOr<bool> CopyPermissions(const std::string& old_path,
                                     const struct stat& old, int descriptor) {
  // Users may set a group that they are in. Some file systems have one group
  // and one mode for all files, and refuse even to set those.
  const bool same_group = fchown(descriptor, -1, old.st_gid) == 0 ||
                          StatusOf(descriptor).st_gid == old.st_gid;
  mode_t mode = old.st_mode & (S_ISDIR(old.st_mode) ? ALLPERMS : ACCESSPERMS);
  if (!same_group) mode = NarrowedForAnotherGroup(mode);
  AFDO_ASSIGN_OR_RETURN(const bool has_acl,
                        CopyAcl(old_path, kAccessAcl, same_group, descriptor));
  // An ACL has set the mode, in which its mask stands for the group.
  if (has_acl) {
    mode = (mode & ~ACCESSPERMS) | (StatusOf(descriptor).st_mode & ACCESSPERMS);
  }
  std::ignore = fchmod(descriptor, mode);
  if (S_ISDIR(old.st_mode)) {
    // Only a member can have a directory pass its group on to new files.
    const bool passes_on_as_before =
        ((StatusOf(descriptor).st_mode ^ old.st_mode) & S_ISGID) == 0;
    AFDO_RETURN_IF_ERROR(
        CopyAcl(old_path, kDefaultAcl, passes_on_as_before, descriptor)
            .status());
  }
  // Last, because it gives the file away. Only root may.
  std::ignore = fchown(descriptor, old.st_uid, -1);
  const struct stat now = StatusOf(descriptor);
  return same_group && now.st_uid == old.st_uid && now.st_mode == old.st_mode;
}

}  // namespace afdo
