#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "afdo/base/status_macros.h"
#include "afdo/inputs/path_date.h"
#include "afdo/inputs/weigh_inputs.h"
#include "afdo/io/directory.h"
#include "afdo/io/file.h"

namespace afdo {
namespace {

constexpr int64_t kSecondsPerDay = 24 * 60 * 60;

constexpr absl::CivilSecond kEpoch;

// The last bit of std::exp2 differs between processors, so this sums the series
// with operations that round alike on all of them.
double PowerOfHalf(double exponent) {
  constexpr int kUnderflow = 2000;
  constexpr int kTerms = 16;
  if (exponent >= kUnderflow) return 0;
  const double whole = std::round(exponent);
  const double x = (whole - exponent) * std::numbers::ln2;
  double sum = 1;
  for (int term = kTerms; term > 0; --term) sum = 1 + sum * x / term;
  return std::ldexp(sum, -static_cast<int>(whole));
}

// A tree is as new as its newest .gcda file: writing to one does not touch
// the directory.
absl::StatusOr<int64_t> ModificationTime(const InputSet& inputs, size_t index) {
  const Source& source = inputs.sources[index];
  const std::string& path = source.path();
  std::vector<absl::string_view> files(source.is_directory() ? 0 : 1);
  for (const uint32_t id : source.files())
    files.push_back(inputs.context->paths[id].text);
  int64_t newest = 0;
  for (const absl::string_view file : files) {
    struct stat status;
    if (stat(JoinPath(path, file).c_str(), &status) != 0)
      return FileError(path, "find its date");
    newest = std::max<int64_t>(newest, status.st_mtime);
  }
  return newest;
}

absl::StatusOr<int64_t> SecondsOf(const InputSet& inputs, size_t index,
                                  const AgeingOptions& options) {
  if (options.date_from_mtime) return ModificationTime(inputs, index);
  const InputReport& input = inputs.reports[index];
  if (const std::optional<absl::CivilDay> date = DateInPath(input.path)) {
    return absl::CivilSecond(*date) - kEpoch;
  }
  return absl::InvalidArgumentError(
      absl::StrCat(input.path,
                   ": no date (YYYY-MM-DD or YYYYMMDD) in the path; rename it, "
                   "or use --date-from=mtime"));
}

}  // namespace

absl::Status ApplyAgeing(const AgeingOptions& options, InputSet& inputs) {
  if (!options.half_life_days && !options.max_age_days && !options.as_of)
    return absl::OkStatus();
  const int64_t as_of =
      options.as_of ? absl::CivilSecond(*options.as_of) - kEpoch : 0;
  // One such date would make all other inputs old. The day is for time zones.
  const int64_t future =
      std::max(absl::ToUnixSeconds(absl::Now()), as_of) + kSecondsPerDay;
  std::vector<std::pair<InputReport*, int64_t>> dated;
  int64_t newest = std::numeric_limits<int64_t>::min();
  for (size_t i = 0; i < inputs.reports.size(); ++i) {
    InputReport& input = inputs.reports[i];
    if (!input.used()) continue;
    AFDO_ASSIGN_OR_RETURN(const int64_t seconds, SecondsOf(inputs, i, options));
    if (seconds >= future) {
      return absl::InvalidArgumentError(absl::StrCat(
          input.path, ": its date, ",
          absl::FormatCivilTime(absl::CivilDay(kEpoch + seconds)),
          ", is in the future; ",
          options.date_from_mtime ? "set its time with touch"
                                  : "rename it, or use --date-from=mtime"));
    }
    dated.emplace_back(&input, seconds);
    newest = std::max(newest, seconds);
  }
  // A time of day counts from the end of the given day.
  if (options.as_of)
    newest = as_of + (options.date_from_mtime ? kSecondsPerDay - 1 : 0);
  const std::string reference = options.as_of
                                    ? absl::FormatCivilTime(*options.as_of)
                                    : "the newest input";
  for (const auto& [input, seconds] : dated) {
    const double age = static_cast<double>(newest - seconds) / kSecondsPerDay;
    if (age < 0) {
      input->left_out = "it is newer than " + reference;
    } else if (options.max_age_days && age > *options.max_age_days) {
      input->left_out =
          absl::StrCat("it is ", age, " days older than ", reference);
    } else if (options.half_life_days) {
      input->freshness = std::max(PowerOfHalf(age / *options.half_life_days),
                                  std::numeric_limits<double>::min());
    }
  }
  return absl::OkStatus();
}

}  // namespace afdo
