#include <algorithm>
#include <bit>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "afdo/base/demangle.h"
#include "afdo/base/status_macros.h"
#include "afdo/cli/show/show_command.h"
#include "afdo/transform/instr_filter.h"

namespace afdo {
namespace {

using Values = absl::Span<const instr::Value>;

std::string Hex(uint64_t number) {
  return absl::StrCat("0x", absl::Hex(number));
}

const char* MarkOf(absl::Span<const Count> counters) {
  return counters[0] == instr::kHotMark ? "hot" : "warm";
}

WideCount TotalOf(Values values) {
  WideCount total = 0;
  for (const instr::Value& entry : values) total += entry.count;
  return total;
}

// Above 8, the runtime counts the sizes between two powers of two as the first
// of them, and all above 512 as one.
std::string SizeRange(uint64_t size) {
  if (size == 513) return "513 or more";
  if (size < 9 || size > 513 || !std::has_single_bit(size - 1))
    return absl::StrCat(size);
  return absl::StrCat(size, " to ", 2 * size - 3);
}

// The records that --all or --function asks for.
class InstrListing {
 public:
  explicit InstrListing(const Subject& subject)
      : subject_(subject),
        profile_(*subject.loaded.instr),
        names_(instr::NamesByHash(profile_)) {}

  absl::StatusOr<std::vector<const instr::Record*>> Select() const {
    const ShowFlags& flags = subject_.flags;
    std::vector<const instr::Record*> records =
        instr::SortedRecords(profile_, flags.jobs);
    if (flags.all) return records;
    std::erase_if(records, [&](const instr::Record* record) {
      return !instr::Matches(flags.functions, profile_.NameOf(*record));
    });
    if (!records.empty()) return records;
    return absl::NotFoundError(subject_.loaded.path +
                               ": no function matches --function");
  }

  void Describe(const instr::Record& record, Screen& screen) const {
    const std::string lead = absl::StrCat(
        "function hash=", Hex(record.hash),
        profile_.IsContextSensitive(record) ? " context-sensitive " : " ");
    screen.Heading(lead +
                   screen.Name(Label(profile_.NameOf(record)), lead.size()));
    const absl::Span<const Count> counters = profile_.CountersOf(record);
    screen.Paragraph(record.marked
                         ? absl::StrCat("marked as ", MarkOf(counters))
                         : "counters: " + absl::StrJoin(counters, " "),
                     2);
    if (const auto bitmap = profile_.BitmapOf(record); !bitmap.empty()) {
      const auto hex = [](std::string* out, uint8_t byte) {
        *out += Hex(byte);
      };
      screen.Paragraph("MC/DC bitmap: " + absl::StrJoin(bitmap, " ", hex), 2);
    }
    ForEachSite(record, [&](instr::Part part, uint32_t site, Values values) {
      const WideCount total = TotalOf(values);
      screen.Paragraph(absl::StrCat(instr::kPartNames[part], " ", site, ": ",
                                    Saturate(total), " in all"),
                       2);
      for (const auto [value, count] : values) {
        const std::string share =
            absl::StrCat("    ", CountAndShare(count, total), " ");
        if (part == instr::kSizes) {
          screen.Line(share + SizeRange(value));
        } else {
          screen.Line(share, Label(instr::NameOfTarget(names_, value)));
        }
      }
    });
  }

  void Add(const instr::Record& record, JsonWriter& json) const {
    const auto [file, function] =
        instr::SplitLocalName(profile_.NameOf(record));
    json.Open('{').Fields("name", Spell(function), "symbol", function, "file",
                          file, "hash", Hex(record.hash), "context_sensitive",
                          profile_.IsContextSensitive(record));
    absl::Span<const Count> counters = profile_.CountersOf(record);
    if (record.marked) json.Fields("mark", MarkOf(std::exchange(counters, {})));
    json.Key("counters").List(counters);
    json.Key("bitmap").List(profile_.BitmapOf(record));
    json.Key("sites").Open('[');
    ForEachSite(record, [&](instr::Part part, uint32_t site, Values values) {
      json.Open('{').Fields("kind", instr::kPartNames[part], "index", site,
                            "total", Saturate(TotalOf(values)));
      json.Key("values").List(values, [&](instr::Value entry) {
        json.Object("value", entry.value, "count", entry.count, "name",
                    Decode(part, entry.value));
      });
      json.Close('}');
    });
    json.Close(']').Close('}');
  }

 private:
  void ForEachSite(
      const instr::Record& record,
      absl::FunctionRef<void(instr::Part, uint32_t, Values)> visit) const {
    for (const instr::Part part : instr::kValueParts) {
      for (uint32_t site = 0; site < record.parts[part].size; ++site)
        visit(part, site, profile_.ValuesAt(record, part, site));
    }
  }

  std::string Spell(absl::string_view name) const {
    return subject_.flags.no_demangle ? std::string(name) : Demangle(name);
  }

  FunctionLabel Label(absl::string_view stored) const {
    const auto [file, function] = instr::SplitLocalName(stored);
    return {Spell(function), function, file};
  }

  std::string Decode(instr::Part part, uint64_t value) const {
    if (part == instr::kSizes) return SizeRange(value);
    const std::string stored = instr::NameOfTarget(names_, value);
    const auto [file, function] = instr::SplitLocalName(stored);
    return DescribeSymbol(Spell(function), file);
  }

  const Subject& subject_;
  const instr::Profile& profile_;
  const instr::NameMap names_;
};

}  // namespace

absl::Status ListInstr(const Subject& subject, Screen& screen) {
  const InstrListing listing(subject);
  AFDO_ASSIGN_OR_RETURN(const auto records, listing.Select());
  for (const instr::Record* record : records) listing.Describe(*record, screen);
  return screen.Flush();
}

absl::Status ListInstrJson(const Subject& subject, JsonOutput& out) {
  const InstrListing listing(subject);
  AFDO_ASSIGN_OR_RETURN(const auto records, listing.Select());
  JsonWriter& json = out.json();
  json.Key("binary_ids")
      .List(subject.loaded.instr->binary_ids, [&](const std::string& id) {
        json.Value(absl::BytesToHexString(id));
      });
  json.Key("functions").Open('[');
  for (size_t i = 0; i < records.size(); ++i) {
    listing.Add(*records[i], json.Break());
    if (i % 256 == 255) AFDO_RETURN_IF_ERROR(out.Flush());
  }
  return absl::OkStatus();
}

}  // namespace afdo
