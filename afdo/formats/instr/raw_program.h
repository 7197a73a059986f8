#ifndef AFDO_FORMATS_INSTR_RAW_PROGRAM_H_
#define AFDO_FORMATS_INSTR_RAW_PROGRAM_H_

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "afdo/base/raw_vector.h"
#include "afdo/formats/instr/reading.h"

// Most of a raw profile is the same in each run of its program. That part is
// understood once, and in later files only compared.

namespace afdo::instr {

struct RawHeader {
  size_t counter_size() const {
    return (flags & kByteCounters) != 0 ? 1 : kWord;
  }

  bool swap = false;
  size_t pointer_size = 0;
  int version = 0;
  uint64_t flags = 0;
  uint64_t id_bytes = 0;
  uint64_t records = 0;
  uint64_t padding_before_counters = 0;
  uint64_t counters = 0;
  uint64_t padding_after_counters = 0;
  uint64_t bitmap_bytes = 0;
  uint64_t padding_after_bitmaps = 0;
  uint64_t uniform_counters = 0;
  uint64_t padding_after_uniform = 0;
  uint64_t name_bytes = 0;
  uint64_t counter_delta = 0;
  uint64_t bitmap_delta = 0;
  uint64_t vtables = 0;
  uint64_t vtable_name_bytes = 0;
  // Where in the file the parts were found, for messages.
  uint64_t records_offset = 0;
  uint64_t record_size = 0;
  uint64_t names_offset = 0;
  uint64_t vtable_names_offset = 0;
};

// A record without what depends on the load address. It has no padding, so it
// can be compared as bytes.
struct RawRecord {
  uint64_t name_hash;
  uint64_t hash;
  uint32_t counter_offset;  // In bytes.
  uint32_t counters;
  uint32_t bitmap_offset;
  uint32_t bitmap_bytes;
  std::array<uint16_t, 4> sites;  // The last is 0.
};

// Consecutive counters or bytes of a file, and their places in the target.
struct Run {
  uint32_t from;
  uint32_t size;
  uint32_t to;
};

struct RawProgram {
  // Checks the first three against the header, has the target place the
  // records, and fills in the rest.
  absl::Status Understand(const RawHeader& header, const Reading& reading);

  RawVector<RawRecord> records;
  RawVector<char> names;
  RawVector<char> vtable_names;

  std::vector<Run> counters;  // By `from`.
  std::vector<Run> bitmaps;
  // For each record that has sites, its kValueParts.
  std::vector<std::array<Extent, 3>> sites;
  std::vector<uint32_t> vtables;
};

// The programs that were seen, by a key that only suggests which one to compare
// a profile with. It is safe for threads.
class ProgramCache {
 public:
  std::shared_ptr<const RawProgram> Find(const std::string& key);

  // Forgets the others once they are much larger than a sum of `names` names.
  void Keep(const std::string& key, std::shared_ptr<const RawProgram> program,
            size_t names);

 private:
  std::mutex mutex_;
  absl::flat_hash_map<std::string, std::shared_ptr<const RawProgram>> programs_;
  size_t bytes_ = 0;
};

}  // namespace afdo::instr

#endif  // AFDO_FORMATS_INSTR_RAW_PROGRAM_H_
