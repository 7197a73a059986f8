#ifndef AFDO_FORMATS_PERF_BATCH_H_
#define AFDO_FORMATS_PERF_BATCH_H_

#include <cstdint>
#include <vector>

#include "afdo/formats/perf/address_space.h"
#include "gcov_model/recording.h"

namespace afdo::perf {

// Where the processor was.
enum class Mode : uint8_t { kOther, kKernel, kUser };

struct Sample {
  uint64_t time = 0;
  uint64_t address = 0;
  Count period = 0;
  uint32_t process = 0;
  uint16_t event = 0;
  Mode mode = Mode::kOther;
  // In a list of sources and targets beside it. The newest comes first.
  uint32_t first_branch = 0;
  uint32_t branch_count = 0;
};

// A change to what the addresses of a process or the kernel mean.
struct Change {
  enum Sort : uint8_t { kMap, kFork, kExec };

  uint64_t time = 0;
  Sort sort = kMap;
  Mode mode = Mode::kOther;
  uint32_t process = 0;
  uint32_t parent = 0;
  Mapping mapping;
};

// What some consecutive records of a file say.
struct Batch {
  // Something other than a sample.
  struct Mark {
    enum Sort : uint8_t { kChange, kChangeWithoutTime, kEndOfRound };

    Sort sort;
    size_t samples_before;
    Change change;
  };

  std::vector<Sample> samples;
  std::vector<AddressPair> branches;
  std::vector<Mark> marks;
};

}  // namespace afdo::perf

#endif  // AFDO_FORMATS_PERF_BATCH_H_
