#ifndef AFDO_FORMATS_PERF_RECORDS_H_
#define AFDO_FORMATS_PERF_RECORDS_H_

#include <cstdint>
#include <set>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "afdo/formats/perf/batch.h"
#include "afdo/formats/perf/binaries.h"
#include "afdo/formats/perf/events.h"
#include "afdo/formats/perf/tally.h"
#include "afdo/io/byte_cursor.h"

namespace afdo::perf {

// The records that perf adds to the kernel's.
enum UserRecord : uint32_t {
  kAttributes = 64,
  kTracingData = 66,
  kBuildId = 67,
  kFinishedRound = 68,
  kAuxtraceInfo = 70,
  kFeature = 80,
  kCompressed = 81,
  kCompressed2 = 83,
};

// The sections after a file's records. In a pipe, each is a record.
enum Feature : uint64_t { kBuildIds = 2, kEventNames = 12, kDirectory = 24 };

// Gives meaning to a recording's parts. Errors have only the cause.
class Records {
 public:
  explicit Records(const SampleChoice& choice) : choice_(choice) {}

  // `ids` are the numbers by which records name it.
  absl::Status AddEvent(absl::string_view attributes, absl::string_view ids);
  absl::Status AddRecord(const perf_event_header& header,
                         absl::string_view body);
  absl::Status AddFeature(uint64_t feature, absl::string_view content);

  // Replaces `batch` with what the calls of AddRecord() in `add_records` give.
  absl::Status Collect(Batch& batch,
                       absl::FunctionRef<absl::Status()> add_records);

  // `commands` and `tallies` are what became of the batches.
  absl::StatusOr<Recording> Finish(const std::set<uint32_t>& commands,
                                   absl::Span<Tally> tallies) &&;

 private:
  const Event* EventOf(uint64_t id) const;
  absl::Status AddSample(uint16_t misc, ByteCursor& in);
  void ReadBranches(Event& event, ByteCursor& in, Sample& sample);
  void AddMapping(const perf_event_header& header, ByteCursor& in);
  void AddChange(Change change, absl::string_view body);
  void AddBuildId(uint16_t misc, ByteCursor& in);
  void AddEventNames(ByteCursor& in);

  const SampleChoice& choice_;
  std::vector<Event> events_;
  absl::flat_hash_map<uint64_t, uint16_t> events_by_id_;
  Binaries binaries_;
  Batch batch_;
  // perf may report the same loss in both ways.
  Count lost_records_ = 0;
  Count lost_samples_ = 0;
};

}  // namespace afdo::perf

#endif  // AFDO_FORMATS_PERF_RECORDS_H_
