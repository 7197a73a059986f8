#ifndef AFDO_TESTING_PERF_WRITER_H_
#define AFDO_TESTING_PERF_WRITER_H_

#include <linux/perf_event.h>

#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "gcov_model/recording.h"

namespace afdo {

struct TestEvent {
  uint32_t type = PERF_TYPE_SOFTWARE;
  uint64_t config = PERF_COUNT_SW_CPU_CLOCK;
  uint64_t branch_filter = 0;  // 0 for no branch stacks.
};

inline constexpr TestEvent kCycles = {PERF_TYPE_HARDWARE,
                                      PERF_COUNT_HW_CPU_CYCLES};
inline constexpr TestEvent kBranchStacks = {
    PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, PERF_SAMPLE_BRANCH_ANY};

struct TestSample {
  uint64_t address = 0;
  uint32_t process = 1;
  uint64_t time = 100;
  uint64_t event = 0;
  Count period = kDefaultPeriod;
  std::vector<AddressPair> branches;
  uint64_t flags_of_newest_branch = 0;
  uint16_t mode = PERF_RECORD_MISC_USER;
};

struct TestMapping {
  std::string path;
  uint64_t start = 0;
  uint64_t size = 0x1000;
  uint64_t offset = 0;
  uint32_t process = 1;
  uint64_t time = 1;
  uint64_t inode = 7;
  std::string build_id;
  uint16_t mode = PERF_RECORD_MISC_USER;
};

// Writes recordings as perf does, and shares no code with the reader. Each
// sample has a call chain.
class PerfWriter {
 public:
  explicit PerfWriter(std::vector<TestEvent> events = {{}})
      : events_(std::move(events)) {}

  void Map(const TestMapping& mapping);
  void Exec(uint32_t process, uint64_t time);
  void Fork(uint32_t parent, uint32_t child, uint64_t time);
  void Sample(const TestSample& sample, int times = 1);
  void EndRound() { Add(68, 0, ""); }
  void Add(uint32_t type, uint16_t misc, absl::string_view body);
  void BuildId(absl::string_view path, absl::string_view id,
               uint16_t mode = PERF_RECORD_MISC_USER);

  // As -z does to the records so far, in pieces of that size.
  void Compress(size_t piece_size, bool newer_layout = false);

  std::string File() const { return Encode(true); }
  // What a killed perf leaves.
  std::string UnfinishedFile() const { return Encode(false); }
  std::string Pipe() const;

  static std::string Words(std::initializer_list<uint64_t> words);

 private:
  std::string Attributes(size_t event) const;
  std::string Encode(bool finished) const;

  std::vector<TestEvent> events_;
  std::string records_;
  std::string build_ids_;
};

}  // namespace afdo

#endif  // AFDO_TESTING_PERF_WRITER_H_
