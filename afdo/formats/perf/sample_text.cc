#include <array>
#include <optional>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/perf/perf_format.h"
#include "afdo/io/text_file.h"

namespace afdo {
namespace {

struct List {
  const char* entries;
  const char* separator;  // Of its two addresses.
  const char* form;
};

enum { kRanges, kAddresses, kBranches };
constexpr std::array<List, 3> kLists = {{
    {"ranges", "-", "FIRST-LAST:COUNT"},
    {"addresses", nullptr, "ADDRESS:COUNT"},
    {"branches", "->", "SOURCE->TARGET:COUNT"},
}};

struct Entry {
  AddressPair place;
  Count count;
};

std::optional<Entry> ParseEntry(const List& list, absl::string_view line) {
  using Halves = std::pair<absl::string_view, absl::string_view>;
  const Halves fields = absl::StrSplit(line, absl::MaxSplits(':', 1));
  Halves place = {fields.first, fields.first};
  if (list.separator != nullptr)
    place = Halves(
        absl::StrSplit(fields.first, absl::MaxSplits(list.separator, 1)));
  Entry entry;
  if (absl::SimpleHexAtoi(place.first, &entry.place.first) &&
      absl::SimpleHexAtoi(place.second, &entry.place.second) &&
      absl::SimpleAtoi(fields.second, &entry.count))
    return entry;
  return std::nullopt;
}

void Add(size_t list, const Entry& entry, RecordedBinary& binary) {
  if (entry.count == 0) return;
  if (list == kAddresses) {
    binary.samples = SaturatingAdd(binary.samples, entry.count);
    binary.hits.addresses[entry.place.first].Add(
        {entry.count, SaturatingMultiply(entry.count, kDefaultPeriod)});
    return;
  }
  Count& count = (list == kRanges ? binary.hits.ranges
                                  : binary.hits.branches)[entry.place];
  count = SaturatingAdd(count, entry.count);
}

}  // namespace

bool IsSampleText(absl::string_view start) {
  const std::vector<TextLine> lines = SplitTextLines("", start.substr(0, 256))
                                          .value_or(std::vector<TextLine>());
  for (size_t i = 0; i < kLists.size(); ++i) {
    uint64_t length = 0;
    if (i == lines.size() || !absl::SimpleAtoi(lines[i].text, &length))
      return false;
    if (length != 0)
      return i + 1 < lines.size() && ParseEntry(kLists[i], lines[i + 1].text);
  }
  return lines.size() == kLists.size();
}

absl::StatusOr<Recording> ReadSampleText(Input& input,
                                         const SampleChoice& choice) {
  AFDO_ASSIGN_OR_RETURN(const absl::string_view text, input.ReadAll());
  AFDO_ASSIGN_OR_RETURN(const std::vector<TextLine> lines,
                        SplitTextLines(input.name(), text));
  RecordedBinary binary;
  auto line = lines.begin();
  for (size_t i = 0; i < kLists.size(); ++i) {
    const List& list = kLists[i];
    const std::string what = absl::StrCat("the list of ", list.entries);
    uint64_t length = 0;
    if (line == lines.end()) return input.Truncated(what);
    if (!absl::SimpleAtoi(line->text, &length))
      return LineError(*line, "expected the length of " + what);
    for (++line; length != 0; --length, ++line) {
      if (line == lines.end()) return input.Truncated(what);
      const std::optional<Entry> entry = ParseEntry(list, line->text);
      if (!entry)
        return LineError(*line,
                         absl::StrCat("expected ", list.form, " in ", what));
      if (i == kAddresses || choice.use_branch_stacks) Add(i, *entry, binary);
    }
  }
  if (line != lines.end())
    return LineError(*line, "the list of branches is longer than its length");
  Recording recording;
  recording.has_branch_stacks = !binary.hits.ranges.empty();
  recording.samples = binary.samples;
  if (!binary.hits.empty()) recording.binaries.push_back(std::move(binary));
  return recording;
}

}  // namespace afdo
