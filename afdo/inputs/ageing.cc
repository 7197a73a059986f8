#include <algorithm>
#include <cmath>
#include <limits>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/inputs/weigh_inputs.h"
#include "afdo/io/directory.h"
#include "afdo/io/file.h"

namespace afdo {
namespace {

constexpr double kSecondsPerDay = 24 * 60 * 60;

// In `form`, 0 stands for any digit. No digit may follow.
bool StartsWithForm(absl::string_view text, absl::string_view form) {
  return text.size() >= form.size() &&
         std::equal(form.begin(), form.end(), text.begin(),
                    [](char wanted, char found) {
                      return wanted == '0' ? absl::ascii_isdigit(found)
                                           : wanted == found;
                    }) &&
         (text.size() == form.size() ||
          !absl::ascii_isdigit(text[form.size()]));
}

std::optional<absl::CivilDay> DateAtStart(absl::string_view text) {
  const size_t dash = StartsWithForm(text, "0000-00-00") ? 1 : 0;
  if (dash == 0 && !StartsWithForm(text, "00000000") &&
      !StartsWithForm(text, "000000000000") &&
      !StartsWithForm(text, "00000000000000")) {
    return std::nullopt;
  }
  int year = 0;
  int month = 0;
  int day = 0;
  if (!absl::SimpleAtoi(text.substr(0, 4), &year) ||
      !absl::SimpleAtoi(text.substr(4 + dash, 2), &month) ||
      !absl::SimpleAtoi(text.substr(6 + 2 * dash, 2), &day)) {
    return std::nullopt;
  }
  const absl::CivilDay date(year, month, day);
  if (year < 1990 || year > 2199 || date.month() != month || date.day() != day)
    return std::nullopt;
  return date;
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
    return absl::CivilSecond(*date) - absl::CivilSecond();
  }
  return absl::InvalidArgumentError(
      absl::StrCat(input.path,
                   ": no date (YYYY-MM-DD or YYYYMMDD) in the path; rename it, "
                   "or use --date-from=mtime"));
}

}  // namespace

std::optional<absl::CivilDay> DateInPath(absl::string_view path) {
  for (size_t start = path.size(); start-- > 0;) {
    if (start > 0 && absl::ascii_isdigit(path[start - 1])) continue;
    if (const std::optional<absl::CivilDay> date =
            DateAtStart(path.substr(start)))
      return date;
  }
  return std::nullopt;
}

absl::Status ApplyAgeing(const AgeingOptions& options, InputSet& inputs) {
  if (!options.half_life_days && !options.max_age_days) return absl::OkStatus();
  std::vector<std::pair<InputReport*, int64_t>> dated;
  int64_t newest = std::numeric_limits<int64_t>::min();
  for (size_t i = 0; i < inputs.reports.size(); ++i) {
    InputReport& input = inputs.reports[i];
    if (!input.used()) continue;
    AFDO_ASSIGN_OR_RETURN(const int64_t seconds, SecondsOf(inputs, i, options));
    dated.emplace_back(&input, seconds);
    newest = std::max(newest, seconds);
  }
  for (const auto& [input, seconds] : dated) {
    const double age = static_cast<double>(newest - seconds) / kSecondsPerDay;
    if (options.max_age_days && age > *options.max_age_days) {
      input->left_out =
          absl::StrCat("it is ", age, " days older than the newest input");
    } else if (options.half_life_days) {
      input->freshness = std::max(std::exp2(-age / *options.half_life_days),
                                  std::numeric_limits<double>::min());
    }
  }
  return absl::OkStatus();
}

}  // namespace afdo
