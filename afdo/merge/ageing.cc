#include "afdo/merge/ageing.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/gcda/gcda_tree.h"
#include "afdo/io/directory.h"
#include "afdo/io/file.h"

namespace afdo {
namespace {

constexpr double kSecondsPerDay = 24 * 60 * 60;

// In `shape`, 0 stands for any digit. No digit may follow.
bool StartsWithShape(absl::string_view text, absl::string_view shape) {
  return text.size() >= shape.size() &&
         std::equal(shape.begin(), shape.end(), text.begin(),
                    [](char wanted, char found) {
                      return wanted == '0' ? absl::ascii_isdigit(found)
                                           : wanted == found;
                    }) &&
         (text.size() == shape.size() ||
          !absl::ascii_isdigit(text[shape.size()]));
}

std::optional<absl::CivilDay> DateAtStart(absl::string_view text) {
  const size_t dash = StartsWithShape(text, "0000-00-00") ? 1 : 0;
  if (dash == 0 && !StartsWithShape(text, "00000000") &&
      !StartsWithShape(text, "000000000000") &&
      !StartsWithShape(text, "00000000000000")) {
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
absl::StatusOr<int64_t> ModificationTime(const std::string& path) {
  std::vector<std::string> files = {""};
  if (IsDirectory(path)) {
    AFDO_ASSIGN_OR_RETURN(files, ListFiles(path, IsGcdaName));
  }
  int64_t newest = 0;
  for (const std::string& file : files) {
    struct stat status;
    if (stat(JoinPath(path, file).c_str(), &status) != 0)
      return FileError(path, "find its date");
    newest = std::max<int64_t>(newest, status.st_mtime);
  }
  return newest;
}

absl::StatusOr<int64_t> SecondsOf(const MergeInput& input,
                                  const AgeingOptions& options) {
  if (options.date_from_mtime) return ModificationTime(input.path);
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

absl::Status ApplyAgeing(const AgeingOptions& options,
                         std::vector<MergeInput>& inputs) {
  if (!options.half_life_days && !options.max_age_days) return absl::OkStatus();
  std::vector<std::pair<MergeInput*, int64_t>> dated;
  int64_t newest = std::numeric_limits<int64_t>::min();
  for (MergeInput& input : inputs) {
    if (!input.used()) continue;
    AFDO_ASSIGN_OR_RETURN(const int64_t seconds, SecondsOf(input, options));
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
