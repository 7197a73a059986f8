#ifndef GCOV_MODEL_RECORDING_H_
#define GCOV_MODEL_RECORDING_H_

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "gcov_model/count.h"

// What a sampler saw, before any of it has a name or a line.

namespace afdo {

using AddressPair = std::pair<uint64_t, uint64_t>;

// The source of a branch from another binary.
inline constexpr uint64_t kElsewhere = UINT64_MAX;

// That of perf's timer at its default rate, for samples that have none.
inline constexpr Count kDefaultPeriod = 250'000;

// The samples at one address.
struct AddressSamples {
  void Add(const AddressSamples& more) {
    samples = SaturatingAdd(samples, more.samples);
    period = SaturatingAdd(period, more.period);
    first_time = SmallestNonZero(first_time, more.first_time);
  }

  Count samples = 0;
  Count period = 0;         // The nanoseconds or events that they stand for.
  uint64_t first_time = 0;  // 0 is unknown.
};

// Counts by place in one binary.
struct Hits {
  bool empty() const {
    return addresses.empty() && ranges.empty() && branches.empty();
  }

  absl::flat_hash_map<uint64_t, AddressSamples> addresses;
  // Code that ran straight through, from its first instruction to its last.
  absl::flat_hash_map<AddressPair, Count> ranges;
  absl::flat_hash_map<AddressPair, Count> branches;  // Source and target.
};

struct RecordedBinary {
  std::string path;      // Empty if the recording does not say.
  std::string build_id;  // Likewise. See TrimBuildId().
  // Places are offsets in the file, but a kernel's are from this symbol.
  std::string anchor;
  bool is_command = false;  // A process started with it.
  // Several files had the path, so its build ID may be another's.
  bool is_ambiguous = false;
  Count samples = 0;
  Hits hits;
};

// As perf stores it: at most 20 bytes, and perhaps padded with zeros.
inline std::string TrimBuildId(absl::string_view id) {
  id = id.substr(0, 20);
  return std::string(id.substr(0, id.find_last_not_of('\0') + 1));
}

struct RecordingFacts {
  std::string event;  // Empty if the recording does not say.
  bool has_branch_stacks = false;
  bool is_unfinished = false;  // perf was killed.
  Count samples = 0;
  Count lost_samples = 0;
};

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

// The samples of one event.
struct Recording : RecordingFacts {
  std::vector<RecordedBinary> binaries;  // Those that were hit.
  MappedFiles files;
};

// Which samples to take from a recording.
struct SampleChoice {
  std::string event;  // By default, the one that best tells what ran.
  bool use_branch_stacks = true;
};

}  // namespace afdo

#endif  // GCOV_MODEL_RECORDING_H_
