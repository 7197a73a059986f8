#ifndef AFDO_SYMBOLIZE_PROVENANCE_H_
#define AFDO_SYMBOLIZE_PROVENANCE_H_

#include <optional>
#include <string>

#include "absl/time/time.h"
#include "afdo/binary/elf_file.h"
#include "gcov_model/recording.h"

namespace afdo {

// Whether a file is the one that ran, from the best case to the worst.
enum class Sameness {
  kSame,       // It has the inode, and has not changed since.
  kUnknown,    // Nothing tells.
  kOtherFile,  // It has another inode, so at best it is a copy.
  kNewer,      // It was written after the recording.
  kOtherSize,  // Its code does not fill the pages that were mapped.
};

// What shows which files a recording is of, where it has no build IDs.
struct Provenance {
  Sameness Compare(const std::string& recorded_path, const ElfFile& file) const;

  MappedFiles files;
  // When the recording was last written. A pipe does not tell.
  std::optional<absl::Time> written;
};

// Of a regular file, which may be standard input.
std::optional<absl::Time> TimeWritten(const std::string& path);

}  // namespace afdo

#endif  // AFDO_SYMBOLIZE_PROVENANCE_H_
