#include "afdo/inputs/input_list.h"

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "afdo/base/status_macros.h"
#include "afdo/io/file.h"

namespace afdo {
namespace {

using Exists = absl::FunctionRef<bool(const std::string&)>;

// Spreadsheets also end a field with a semicolon or a tab.
constexpr absl::string_view kSeparators = ",;\t";

// They quote a field that holds a comma.
std::string Unquote(absl::string_view field) {
  field = absl::StripAsciiWhitespace(field);
  if (field.size() < 2 || field.front() != '"' || field.back() != '"')
    return std::string(field);
  return absl::StrReplaceAll(field.substr(1, field.size() - 2),
                             {{"\"\"", "\""}});
}

// The text as it stands if that is a file, and else without a comment or empty
// fields after it.
std::string PathIn(absl::string_view text, Exists exists) {
  if (std::string path = Unquote(text); exists(path)) return path;
  text = text.substr(0, std::min(text.find(" #"), text.find("\t#")));
  return Unquote(text.substr(0, text.find_last_not_of(",;\t ") + 1));
}

// "0,5,a.gcov" would otherwise be left out, or skipped as a missing file.
absl::Status RefuseDecimalComma(const std::string& path, Exists exists) {
  const absl::string_view first_field = absl::string_view(path).substr(
      0, absl::string_view(path).find_first_of(kSeparators));
  if (double number = 0; first_field == path ||
                         !absl::SimpleAtod(first_field, &number) ||
                         exists(path))
    return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("there is no file '", path,
                   "'; write a weight with a decimal point and no commas"));
}

bool FileExists(const std::string& path) {
  return IdentityOf(path).has_value();
}

absl::StatusOr<MergeInput> ParseLine(absl::string_view line, Exists exists) {
  MergeInput unweighted = {.path = PathIn(line, exists)};
  const size_t separator = line.find_first_of(kSeparators);
  if (separator == absl::string_view::npos) return unweighted;
  const std::string first_field = Unquote(line.substr(0, separator));
  const std::string path = PathIn(line.substr(separator + 1), exists);
  double number = 0;
  if (exists(unweighted.path)) {
    if (!absl::SimpleAtod(first_field, &number) || !exists(path))
      return unweighted;
    return absl::InvalidArgumentError(
        absl::StrCat("both '", unweighted.path, "' and '", path,
                     "' exist; start the one that is meant with ./"));
  }
  if (!absl::SimpleAtod(first_field, &number) && !exists(path))
    return unweighted;
  AFDO_ASSIGN_OR_RETURN(const Weight weight, Weight::Parse(first_field));
  if (path.empty()) return absl::InvalidArgumentError("a weight with no path");
  AFDO_RETURN_IF_ERROR(RefuseDecimalComma(path, exists));
  return MergeInput{.path = path, .weight = weight};
}

}  // namespace

absl::StatusOr<MergeInput> ParseWeightedInput(absl::string_view text) {
  const size_t comma = text.find(',');
  if (comma == absl::string_view::npos || comma + 1 == text.size()) {
    return absl::InvalidArgumentError(
        absl::StrCat("'", text, "' is not WEIGHT,FILE"));
  }
  AFDO_ASSIGN_OR_RETURN(const Weight weight,
                        Weight::Parse(text.substr(0, comma)));
  const std::string path(text.substr(comma + 1));
  AFDO_RETURN_IF_ERROR(RefuseDecimalComma(path, FileExists));
  return MergeInput{.path = path, .weight = weight};
}

absl::StatusOr<std::vector<MergeInput>> ParseInputList(
    const std::vector<TextLine>& lines, Exists exists) {
  std::vector<MergeInput> inputs;
  for (const TextLine& line : lines) {
    if (PathIn(line.text, exists).empty()) continue;
    absl::StatusOr<MergeInput> input = ParseLine(line.text, exists);
    if (!input.ok()) return LineError(line, input.status().message());
    input->listed_at = line.place;
    inputs.push_back(*std::move(input));
  }
  return inputs;
}

absl::StatusOr<std::vector<MergeInput>> ReadInputList(const std::string& path) {
  AFDO_ASSIGN_OR_RETURN(const std::vector<TextLine> lines, ReadTextLines(path));
  return ParseInputList(lines, FileExists);
}

}  // namespace afdo
