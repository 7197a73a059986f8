#include "gcov_model/weight.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "absl/strings/ascii.h"
#include "absl/strings/charconv.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace afdo {

absl::StatusOr<Weight> Weight::Parse(absl::string_view text) {
  if (uint64_t whole = 0;
      absl::SimpleAtoi(text, &whole) && whole <= kMaxGccCount) {
    return Weight{whole};
  }
  double value = 0;
  if (!absl::SimpleAtod(text, &value)) {
    return absl::InvalidArgumentError(
        absl::StrCat("weight '", text, "' is not a number"));
  }
  // Only from_chars() tells 0 from a number that is too small for a double.
  text = absl::StripPrefix(absl::StripAsciiWhitespace(text), "+");
  if (value == 0 &&
      absl::from_chars(text.begin(), text.end(), value).ec != std::errc()) {
    value = std::copysign(std::numeric_limits<double>::min(), value);
  }
  return FromDouble(value);
}

absl::StatusOr<Weight> Weight::FromDouble(double value) {
  if (std::isnan(value) || value < 0 || value >= 0x1p63) {
    return absl::InvalidArgumentError(
        absl::StrCat("weight ", value,
                     value < 0   ? " is negative"
                     : value > 0 ? " is too large: the limit is 2^63-1"
                                 : " is not a number"));
  }
  const double whole = std::floor(value);
  return Weight{static_cast<uint64_t>(whole),
                static_cast<uint64_t>(std::ceil((value - whole) * 0x1p64))};
}

double Weight::ToDouble() const {
  return static_cast<double>(whole) + static_cast<double>(fraction) * 0x1p-64;
}

absl::StatusOr<Weight> Weight::Times(double factor) const {
  if (factor == 1 || is_zero()) return *this;
  return FromDouble(
      std::max(ToDouble() * factor, std::numeric_limits<double>::min()));
}

}  // namespace afdo
