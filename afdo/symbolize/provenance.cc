#include "afdo/symbolize/provenance.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <ctime>

#include "absl/time/clock.h"

namespace afdo {
namespace {

// A loader first maps a whole file as it does the first segment, so mappings
// that start there say nothing.
bool MapsMoreThanCode(const MappedFile& mapped, const ElfFile& file) {
  const uint64_t page = file.header().e_machine == EM_X86_64 ? 4096 : 65536;
  if (mapped.begin == 0) return false;
  bool is_first = true;
  uint64_t begin = UINT64_MAX;
  uint64_t end = 0;
  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr(file.handle(), i, &segment) != nullptr; ++i) {
    if (segment.p_type != PT_LOAD) continue;
    if ((segment.p_flags & PF_X) != 0) {
      if (is_first) return false;
      begin = std::min(begin, segment.p_offset);
      end = std::max(end, segment.p_offset + segment.p_memsz);
    }
    is_first = false;
  }
  return mapped.begin / page < begin / page ||
         (mapped.end - 1) / page > (end - 1) / page;
}

// Not every file system has generations.
bool HasOtherGeneration(const MappedFile& mapped, const FileDescriptor& file) {
  uint64_t generation = 0;
  return mapped.generation != 0 &&
         ioctl(file.get(), FS_IOC_GETVERSION, &generation) == 0 &&
         generation != 0 && generation != mapped.generation;
}

// If it was on this machine. A reboot since then only makes the result later.
absl::Time LatestTimeOfMapping(const MappedFile& mapped) {
  constexpr absl::Duration kDrift = absl::Seconds(2);
  timespec since_boot;
  clock_gettime(CLOCK_MONOTONIC, &since_boot);
  return absl::Now() - absl::DurationFromTimespec(since_boot) +
         absl::Nanoseconds(mapped.first_time) + kDrift;
}

}  // namespace

Sameness Provenance::Compare(const std::string& recorded_path,
                             const ElfFile& file) const {
  const auto found = files.find(recorded_path);
  const MappedFile mapped = found == files.end() ? MappedFile() : found->second;
  if (MapsMoreThanCode(mapped, file)) return Sameness::kOtherSize;
  const FileDescriptor opened(open(file.path().c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status;
  if (fstat(opened.get(), &status) != 0) return Sameness::kUnknown;
  if (written && absl::TimeFromTimespec(status.st_mtim) > *written)
    return Sameness::kNewer;
  if (mapped.inode == 0) return Sameness::kUnknown;
  if (mapped.inode != status.st_ino || HasOtherGeneration(mapped, opened))
    return Sameness::kOtherFile;
  // Copying over a file keeps its inode, and copying a recording renews it.
  std::optional<absl::Time> ran = written;
  if (mapped.first_time != 0) {
    ran = std::min(LatestTimeOfMapping(mapped),
                   written.value_or(absl::InfiniteFuture()));
  }
  if (!ran) return Sameness::kUnknown;
  return absl::TimeFromTimespec(status.st_ctim) > *ran ? Sameness::kUnknown
                                                       : Sameness::kSame;
}

std::optional<absl::Time> TimeWritten(const std::string& path) {
  struct stat status;
  if ((path == kStandardStream ? fstat(STDIN_FILENO, &status)
                               : stat(path.c_str(), &status)) != 0 ||
      !S_ISREG(status.st_mode))
    return std::nullopt;
  return absl::TimeFromTimespec(status.st_mtim);
}

}  // namespace afdo
