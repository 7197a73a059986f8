#ifndef AFDO_INPUTS_PATH_DATE_H_
#define AFDO_INPUTS_PATH_DATE_H_

#include <optional>

#include "absl/strings/string_view.h"
#include "absl/time/civil_time.h"

namespace afdo {

// The last real date from 1990 to 2199 that is not part of a longer number, a
// hash or a UUID. It is YYYY-MM-DD, with - _ . or / both times, or YYYYMMDD,
// which HHMM or HHMMSS may follow directly.
std::optional<absl::CivilDay> DateInPath(absl::string_view path);

}  // namespace afdo

#endif  // AFDO_INPUTS_PATH_DATE_H_
