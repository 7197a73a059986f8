#ifndef AFDO_FORMATS_PERF_MAPPED_FILE_H_
#define AFDO_FORMATS_PERF_MAPPED_FILE_H_

#include <cstdint>
#include <map>
#include <string>

namespace afdo {

// What the kernel said of a file whose code was mapped. 0 is unknown.
struct MappedFile {
  uint64_t inode = 0;
  uint64_t generation = 0;  // It tells apart the files that had one inode.
  uint64_t first_time = 0;  // By perf's clock, which starts at boot.
  // The offsets in the file between which all mappings lie.
  uint64_t begin = 0;
  uint64_t end = 0;
};

using MappedFiles = std::map<std::string, MappedFile>;  // By path.

}  // namespace afdo

#endif  // AFDO_FORMATS_PERF_MAPPED_FILE_H_
