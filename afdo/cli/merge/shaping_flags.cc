
#include <algorithm>
#include <cmath>
#include <limits>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/cli/common/input_flags.h"
#include "afdo/cli/merge/merge_command.h"

namespace afdo {
namespace {

template <typename Limit>
void Tighten(std::optional<Limit>& limit, uint64_t value) {
  limit = std::min<uint64_t>(limit.value_or(value), value);
}

// The peers' way to say "no limit" is 0 or less. `less` is taken off the
// number.
template <typename Limit>
OptionSetter SetLimitUnlessZero(std::optional<Limit>& limit, Limit less = 0) {
  return [&limit, less](absl::string_view text) {
    if (int64_t number = 0; absl::SimpleAtoi(text, &number) && number < 0)
      return absl::OkStatus();
    AFDO_ASSIGN_OR_RETURN(
        const uint64_t value,
        ParseInteger(text, 0, std::numeric_limits<Limit>::max() / 2));
    if (value != 0) Tighten(limit, value - less);
    return absl::OkStatus();
  };
}

template <typename Limit>
OptionSetter SetLimitToZero(std::optional<Limit>& limit) {
  return OnSwitch([&limit] {
    Tighten(limit, 0);
    return absl::OkStatus();
  });
}

// As in GNU's programs, K and KiB are 1024, and KB is 1000.
std::optional<double> BytesOfUnit(const std::string& unit) {
  if (unit.empty() || unit == "b") return 1;
  const size_t power = absl::string_view("kmg").find(unit[0]);
  const std::string rest = unit.substr(1);
  if (power == absl::string_view::npos ||
      (!rest.empty() && rest != "b" && rest != "ib"))
    return std::nullopt;
  return std::pow(rest == "b" ? 1000 : 1024, power + 1);
}

OptionSetter SetSizeLimit(std::optional<uint64_t>& limit) {
  return [&limit](absl::string_view text) {
    if (SetLimitUnlessZero(limit)(text).ok()) return absl::OkStatus();
    const std::string size =
        absl::AsciiStrToLower(absl::StripAsciiWhitespace(text));
    const size_t digits = std::min(size.find_first_of("kmgb"), size.size());
    const std::optional<double> unit = BytesOfUnit(size.substr(digits));
    double number = 0;
    if (!unit || !absl::SimpleAtod(size.substr(0, digits), &number) ||
        !(number == 0 || (number * *unit >= 1 && number * *unit < 0x1p62)) ||
        (unit == 1 && number != std::floor(number))) {
      return absl::InvalidArgumentError(absl::StrCat(
          "'", text, "' is not a size such as 614400, 600K or 1.5M"));
    }
    if (number != 0) Tighten(limit, static_cast<uint64_t>(number * *unit));
    return absl::OkStatus();
  };
}

absl::StatusOr<double> ParseScale(absl::string_view text) {
  const size_t slash = text.find('/');
  double numerator = 0;
  double denominator = 1;
  if (absl::SimpleAtod(text.substr(0, slash), &numerator) &&
      (slash == absl::string_view::npos ||
       absl::SimpleAtod(text.substr(slash + 1), &denominator)) &&
      denominator > 0 && numerator > 0 &&
      std::isnormal(numerator / denominator)) {
    return numerator / denominator;
  }
  return absl::InvalidArgumentError(
      absl::StrCat("'", text, "' is not a number or a fraction N/D above 0"));
}

absl::Status AddPathPrefix(absl::string_view text, PathPrefixMap& prefixes) {
  const size_t equals = text.rfind('=');
  if (equals == absl::string_view::npos) {
    return absl::InvalidArgumentError(
        absl::StrCat("'", text, "' is not OLD=NEW"));
  }
  prefixes.emplace_back(text.substr(0, equals), text.substr(equals + 1));
  return absl::OkStatus();
}

}  // namespace

// An empty pattern, which would match everything, is the peers' way to give
// none.
OptionSetter AddPattern(NamePatterns& patterns) {
  return [&patterns](absl::string_view text) {
    return text.empty() ? absl::OkStatus() : patterns.Add(text);
  };
}

void AddShapingOptions(MergeRequest& request, Command& command) {
  ShapeOptions& shape = request.shaping;
  command.groups.push_back(
      {"Shaping a sampled profile, in the order applied",
       {{{"path-prefix-map"},
         "OLD=NEW",
         "Replace the start of source paths, or of the paths in .gcda trees. "
         "Repeatable.",
         [&](absl::string_view text) {
           return AddPathPrefix(text, shape.path_prefixes);
         }},
        RenameFileOption(shape.renames, &shape.rename_files),
        RenameOption(shape.rename_rules),
        {{"function"},
         "RE",
         "Keep only functions in whose mangled or demangled name RE is found. "
         "Repeatable.",
         AddPattern(shape.keep_functions)},
        {{"no-function"},
         "RE",
         "Drop such functions.",
         AddPattern(shape.drop_functions)},
        {{"max_inline_callsite_nesting_level"},
         "N",
         "Keep N levels, of which a function itself is the first, and move "
         "deeper bodies to the top. 0 is no limit.",
         SetLimitUnlessZero(shape.max_nesting, 1U)},
        {{"flatten"},
         "",
         "Move all inlined bodies to the top level.",
         SetLimitToZero(shape.max_nesting)},
        {{"inline_instances_at_same_loc_cutoff"},
         "N",
         "Keep the N hottest bodies inlined at one location. 0 is no limit.",
         SetLimitUnlessZero(shape.max_inlined_per_location)},
        {{"max_call_targets"},
         "N",
         "Keep the N hottest targets of each call. 0 is no limit.",
         SetLimitUnlessZero(shape.max_call_targets)},
        {{"drop-call-targets"},
         "",
         "Keep no call targets.",
         SetLimitToZero(shape.max_call_targets)},
        {{"sample_threshold_frac"},
         "F",
         "Drop functions with less than this fraction of the samples.",
         SetReal(shape.min_fraction, 0, 1)},
        {{"coverage"},
         "PERCENT",
         "Keep the hottest functions that make up this share of the samples.",
         SetPercent(shape.coverage_percent)},
        {{"top-functions"},
         "N",
         "Keep the N hottest functions.",
         SetInteger(shape.top_functions, 1, INT64_MAX)},
        {{"output-size-limit"},
         "SIZE",
         "Keep as many of the hottest functions as fit in so many bytes, such "
         "as 600K or 2M. 0 is no limit.",
         SetSizeLimit(shape.size_limit)}}});
  command.groups.push_back(
      {"Instrumented .gcda profiles",
       {{{"for-build"},
         "DIR",
         "Match objects and functions to the build whose .gcno or .gcda files "
         "are in DIR, and write its paths, stamps and checksums.",
         SetText(request.target.build)},
        {{"keep-paths"},
         "",
         "Take each directory as one tree, even if it holds runs or the same "
         "objects under several paths.",
         SetSwitch(request.options.keep_paths)},
        {{"scale", "s"},
         "FACTOR",
         "Multiply the merged counts by a number or a fraction N/D.",
         [&](absl::string_view text) {
           AFDO_ASSIGN_OR_RETURN(request.scaling.scale, ParseScale(text));
           return absl::OkStatus();
         }},
        {{"scale-to-max", "n"},
         "N",
         "Scale the merged counts so that the largest arc counter is N.",
         SetInteger(request.scaling.hottest_arc, 1, uint64_t{1} << 50)}}});
}

}  // namespace afdo
