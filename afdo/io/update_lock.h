#ifndef AFDO_IO_UPDATE_LOCK_H_
#define AFDO_IO_UPDATE_LOCK_H_

#include <string>

#include "absl/status/statusor.h"
#include "afdo/io/file.h"

namespace afdo {

// Waits until no other process is updating or creating the file or directory at
// `path`, and keeps others waiting while the result lives. For a pipe or a
// device there is nothing to lock, and the result is not valid(). Readers are
// not held up, and neither is a script that runs us under flock(1).
absl::StatusOr<FileDescriptor> LockForUpdate(const std::string& path);

// Whether `input` is a pipe of the shell's that is older than the regular file
// at `path`, and so may carry what was there before. Ask before reading it.
bool PipePredates(const std::string& input, const std::string& path);

}  // namespace afdo

#endif  // AFDO_IO_UPDATE_LOCK_H_
