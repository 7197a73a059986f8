#ifndef AFDO_FORMATS_PERF_EVENTS_H_
#define AFDO_FORMATS_PERF_EVENTS_H_

#include <linux/perf_event.h>

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "gcov_model/recording.h"

namespace afdo::perf {

// Something that perf was told to sample.
struct Event {
  // Takes a perf_event_attr of any size.
  explicit Event(absl::string_view attributes);

  bool Has(uint64_t field) const { return (attr.sample_type & field) != 0; }
  // Not so for a stack of only calls, between which other branches were taken.
  bool RecordsEveryBranch() const;
  // Such as "cycles", on whichever cores and with whichever modifiers.
  std::string Name() const;

  perf_event_attr attr = {};
  std::string recorded_name;
  Count samples = 0;
  bool saw_ranges = false;
};

// The name of the event whose samples make the profile. Fails with only the
// cause.
absl::StatusOr<std::string> ChooseEvent(const std::vector<Event>& events,
                                        absl::string_view wanted);

}  // namespace afdo::perf

#endif  // AFDO_FORMATS_PERF_EVENTS_H_
