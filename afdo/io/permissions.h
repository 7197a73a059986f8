#ifndef AFDO_IO_PERMISSIONS_H_
#define AFDO_IO_PERMISSIONS_H_

#include <sys/stat.h>

#include <string>

#include "absl/status/statusor.h"

namespace afdo {

// Gives the new file or directory at `descriptor` the mode and POSIX ACLs of
// the one at `old_path`, whose status is `old`, in place of any that it
// inherited. It gets the owner and the group as far as that is allowed. Under
// another group, access is narrowed so that nobody gains any.
//
// Returns whether all was kept.
absl::StatusOr<bool> CopyPermissions(const std::string& old_path,
                                     const struct stat& old, int descriptor);

}  // namespace afdo

#endif  // AFDO_IO_PERMISSIONS_H_
