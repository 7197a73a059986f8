#include <algorithm>
#include <bitset>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/instr/record_batch.h"
#include "afdo/formats/instr/text_lines.h"
#include "gcov_model/instr/versions.h"

// After the flags, each record has one item on a line:
//   name, hash, length, counters
//   perhaps $length, bitmap bytes
//   perhaps kinds, each: kind, sites, each: length, VALUE:COUNT lines

namespace afdo::instr {
namespace {

class TextReader {
 public:
  TextReader(const Reading& reading, absl::string_view text)
      : reading_(reading), lines_(text), batch_(reading) {}

  absl::Status Read() {
    reading_.facts.origin.perhaps_read_by_one = kNewestVersion;
    AFDO_RETURN_IF_ERROR(ReadFlags());
    while (!lines_.Peek().empty()) {
      AFDO_RETURN_IF_ERROR(ReadRecord());
      if (batch_.is_full()) AFDO_RETURN_IF_ERROR(batch_.Flush());
    }
    return batch_.Flush();
  }

 private:
  absl::Status Error(absl::string_view cause) const {
    return absl::InvalidArgumentError(
        absl::StrCat(reading_.input.name(), ":", lines_.number(), ": ", cause));
  }

  absl::Status Expected(absl::string_view what, absl::string_view line) const {
    constexpr size_t kLongestQuote = 60;
    if (line.empty())
      return Error(absl::StrCat("truncated: the file ends before ", what));
    return Error(absl::StrCat("expected ", what, ", but found '",
                              line.substr(0, kLongestQuote), "'"));
  }

  absl::StatusOr<uint64_t> Number(const char* what,
                                  uint64_t limit = UINT64_MAX) {
    const absl::string_view line = lines_.Take();
    const std::optional<uint64_t> number = ParseNumber(line);
    if (!number) return Expected(what, line);
    if (*number > limit)
      return Expected(absl::StrCat(what, " of at most ", limit), line);
    return *number;
  }

  absl::Status ReadFlags() {
    bool says_front_end = false;
    while (absl::StartsWith(lines_.Peek(), ":")) {
      const absl::string_view line = lines_.Take();
      const TextFlag* const flag = FindFlag(line);
      if (flag == nullptr) return Expected("a flag such as :ir", line);
      reading_.facts.flags |= flag->bits;
      says_front_end |= flag->name == "fe";
      if (says_front_end && (reading_.facts.flags & kIrLevel) != 0)
        return Error("a profile cannot be both :fe and :ir");
      if (flag->bits == kTemporal) AFDO_RETURN_IF_ERROR(SkipTraces());
    }
    return absl::OkStatus();
  }

  absl::Status SkipTraces() {
    AFDO_ASSIGN_OR_RETURN(const uint64_t traces, Number("a number of traces"));
    AFDO_RETURN_IF_ERROR(Number("the traces' stream size").status());
    for (uint64_t i = 0; i < traces; ++i) {
      AFDO_RETURN_IF_ERROR(Number("a trace's weight").status());
      if (lines_.Take().empty()) return Expected("a trace", "");
    }
    return absl::OkStatus();
  }

  absl::Status ReadRecord() {
    const absl::string_view name = lines_.Take();
    if (name.front() == ':' || ParseNumber(name) || ParseBitmapSize(name))
      return Expected("a function's name", name);
    AFDO_ASSIGN_OR_RETURN(const uint64_t hash, Number("a function's hash"));
    batch_.Start(name, hash);
    AFDO_ASSIGN_OR_RETURN(const uint64_t counters,
                          Number("a number of counters", kMaxEntries));
    if (counters == 0) return Error("a record has no counters");
    batch_.SetSize(kCounters, counters);
    for (uint32_t i = 0; i < counters; ++i) {
      AFDO_ASSIGN_OR_RETURN(const Count count, Number("a counter"));
      batch_.AddCount(kCounters, i, count);
    }
    AFDO_RETURN_IF_ERROR(ReadBitmap());
    return ParseNumber(lines_.Peek()) ? ReadSites() : absl::OkStatus();
  }

  absl::Status ReadBitmap() {
    const std::optional<uint64_t> size = ParseBitmapSize(lines_.Peek());
    if (!size) return absl::OkStatus();
    lines_.Take();
    if (*size > kMaxEntries) return Error("a bitmap has more than 2^28 bytes");
    batch_.SetSize(kBitmap, *size);
    for (uint32_t i = 0; i < *size; ++i) {
      AFDO_ASSIGN_OR_RETURN(const uint64_t byte, Number("a byte", UINT8_MAX));
      batch_.AddCount(kBitmap, i, byte);
    }
    return absl::OkStatus();
  }

  absl::Status ReadSites() {
    AFDO_ASSIGN_OR_RETURN(
        const uint64_t kinds,
        Number("a function's name, or a number of kinds of value",
               kValueParts.size()));
    // It is more likely to be a counter too many.
    if (kinds == 0) return Expected("a function's name", "0");
    std::bitset<kValueParts.size()> seen;
    for (uint64_t i = 0; i < kinds; ++i) {
      AFDO_ASSIGN_OR_RETURN(const uint64_t kind,
                            Number("a kind of value", kValueParts.size() - 1));
      if (seen[kind]) return Error("a kind of value is repeated");
      seen[kind] = true;
      AFDO_ASSIGN_OR_RETURN(const uint64_t sites,
                            Number("a number of sites", kMaxEntries));
      batch_.SetSize(kValueParts[kind], sites);
      for (uint32_t site = 0; site < sites; ++site) {
        AFDO_ASSIGN_OR_RETURN(const uint64_t values,
                              Number("a number of values"));
        for (uint64_t value = 0; value < values; ++value)
          AFDO_RETURN_IF_ERROR(ReadValue(kValueParts[kind], site));
      }
    }
    return absl::OkStatus();
  }

  absl::Status ReadValue(Part part, uint32_t site) {
    const absl::string_view line = lines_.Take();
    // Names may hold colons.
    const size_t colon = line.rfind(':');
    const absl::string_view text =
        absl::StripTrailingAsciiWhitespace(line.substr(0, colon));
    const std::optional<Count> count =
        ParseNumber(absl::StripLeadingAsciiWhitespace(line.substr(colon + 1)));
    if (colon == line.npos || text.empty() || !count ||
        (part == kVtables && absl::StrContains(text, kNameSeparator)))
      return Expected("VALUE:COUNT", line);
    const std::optional<uint64_t> value =
        part == kSizes ? ParseNumber(text) : HashOfTarget(part, text);
    if (!value) return Expected("SIZE:COUNT", line);
    batch_.AddValue(part, site, *value, *count);
    return absl::OkStatus();
  }

  uint64_t HashOfTarget(Part part, absl::string_view name) {
    if (absl::EqualsIgnoreCase(name, kUnknownTarget)) return 0;
    uint32_t id = 0;
    uint64_t hash = 0;
    reading_.names.Intern({Name{name}}, &id, &hash);
    if (part == kVtables) reading_.facts.vtables.push_back(id);
    return hash;
  }

  const Reading& reading_;
  TextLines lines_;
  RecordBatch batch_;
};

}  // namespace

absl::Status ReadText(const Reading& reading) {
  AFDO_ASSIGN_OR_RETURN(const absl::string_view text, reading.input.ReadAll());
  if (const size_t nul = text.find('\0'); nul != text.npos)
    return reading.input.Error(nul, "a NUL byte, which text never has");
  return TextReader(reading, text).Read();
}

}  // namespace afdo::instr
