#ifndef AFDO_MERGE_AGEING_H_
#define AFDO_MERGE_AGEING_H_

#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/time/civil_time.h"
#include "afdo/merge/merge_input.h"

namespace afdo {

// The last real date from 1990 to 2199, as YYYY-MM-DD or YYYYMMDD, that is not
// part of a longer number. A time, HHMM or HHMMSS, may follow directly.
std::optional<absl::CivilDay> DateInPath(absl::string_view path);

// Sets each input's freshness, and leaves out those that are too old.
absl::Status ApplyAgeing(const AgeingOptions& options,
                         std::vector<MergeInput>& inputs);

}  // namespace afdo

#endif  // AFDO_MERGE_AGEING_H_
