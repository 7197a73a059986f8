#include <algorithm>
#include <bitset>
#include <deque>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/instr/pieces.h"
#include "afdo/formats/instr/record_batch.h"
#include "afdo/formats/instr/text_lines.h"
#include "gcov_model/instr/versions.h"

// After the flags, each record has one item on a line:
//   name, hash, length, counters
//   perhaps $length, bitmap bytes
//   perhaps kinds, each: kind, sites, each: length, VALUE:COUNT lines

namespace afdo::instr {
namespace {

bool MayBeName(absl::string_view line) {
  return line.front() != ':' && !ParseNumber(line) && !ParseBitmapSize(line);
}

// The COUNT of VALUE:COUNT, where the value may hold colons too.
std::optional<Count> CountOfValue(absl::string_view line) {
  const size_t colon = line.rfind(':');
  if (colon == line.npos) return std::nullopt;
  return ParseNumber(absl::StripLeadingAsciiWhitespace(line.substr(colon + 1)));
}

// One thread's reader of pieces. Its errors have only the cause.
class alignas(64) PieceReader {
 public:
  explicit PieceReader(const Reading& reading)
      : reading_(reading), batch_(reading) {}

  const TextLines& lines() const { return lines_; }

  absl::StatusOr<uint64_t> ReadFlags(absl::string_view text) {
    lines_ = TextLines(text);
    uint64_t flags = 0;
    bool says_front_end = false;
    while (absl::StartsWith(lines_.Peek(), ":")) {
      const absl::string_view line = lines_.Take();
      const TextFlag* const flag = FindFlag(line);
      if (flag == nullptr) return Expected("a flag such as :ir", line);
      flags |= flag->bits;
      says_front_end |= flag->name == "fe";
      if (says_front_end && (flags & kIrLevel) != 0)
        return Error("a profile cannot be both :fe and :ir");
      if (flag->bits == kTemporal) AFDO_RETURN_IF_ERROR(SkipTraces());
    }
    return flags;
  }

  // Those that start in the first `size` bytes.
  absl::Status ReadRecords(absl::string_view text, size_t size) {
    lines_ = TextLines(text);
    while (lines_.Peek().data() < text.data() + size) {
      AFDO_RETURN_IF_ERROR(ReadRecord());
      if (batch_.is_full()) AFDO_RETURN_IF_ERROR(batch_.Flush());
    }
    return batch_.Flush();
  }

  void AddFacts(FileFacts& facts) const {
    facts.records += batch_.flushed();
    facts.vtables.insert(facts.vtables.end(), vtables_.begin(), vtables_.end());
  }

 private:
  static absl::Status Error(absl::string_view cause) {
    return absl::InvalidArgumentError(cause);
  }

  static absl::Status Expected(absl::string_view what, absl::string_view line) {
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
    if (!MayBeName(name)) return Expected("a function's name", name);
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
    const absl::string_view text =
        absl::StripTrailingAsciiWhitespace(line.substr(0, line.rfind(':')));
    const std::optional<Count> count = CountOfValue(line);
    if (text.empty() || !count ||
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
    if (part == kVtables) vtables_.push_back(id);
    return hash;
  }

  const Reading& reading_;
  TextLines lines_{""};
  RecordBatch batch_;
  std::vector<uint32_t> vtables_;
};

// Up to the end of the last line that has one.
absl::string_view WholeLines(absl::string_view text) {
  return text.substr(0, text.find_last_of("\r\n") + 1);
}

// The last line of `text` that can only be the name of a record, or nothing.
absl::string_view LastName(absl::string_view text) {
  while (!text.empty()) {
    const size_t start = WholeLines(text.substr(0, text.size() - 1)).size();
    const absl::string_view line = TextLines(text.substr(start)).Peek();
    if (!line.empty() && MayBeName(line) && !CountOfValue(line)) return line;
    text = text.substr(0, start);
  }
  return {};
}

// Cuts the file into pieces of whole records.
class TextReader {
 public:
  explicit TextReader(const Reading& reading)
      : reading_(reading),
        input_(reading.input),
        readers_(reading.jobs, PieceReader(reading)) {}

  absl::Status Read() {
    reading_.facts.origin.perhaps_read_by_one = kNewestVersion;
    AFDO_RETURN_IF_ERROR(ReadFlags());
    std::vector<Piece*> current(reading_.jobs);
    const absl::Status status = ForEachPiece(
        reading_.jobs,
        [&](int worker) {
          current[worker] = &pieces_.emplace_back();
          return Cut(*current[worker]);
        },
        [&](absl::string_view text, int worker) {
          return Parse(text, readers_[worker], *current[worker]);
        });
    if (!status.ok()) return WithLine(status);
    for (const PieceReader& reader : readers_) reader.AddFacts(reading_.facts);
    return absl::OkStatus();
  }

 private:
  struct Piece {
    size_t size = 0;
    size_t lines = 0;  // Up to the error, if there is one.
    bool is_faulty = false;
  };
  struct Ahead {
    absl::string_view text;
    bool is_all;
  };

  // The whole lines among the next `size` bytes.
  absl::StatusOr<Ahead> LookAhead(size_t size) {
    const bool is_all = !input_.Fill(size);
    // That reports a failure to read.
    if (is_all) AFDO_RETURN_IF_ERROR(input_.ReadAll().status());
    const absl::string_view text = input_.window().substr(0, size);
    if (const size_t nul = text.find('\0'); nul != text.npos)
      return input_.Error(input_.offset() + nul,
                          "a NUL byte, which text never has");
    return Ahead{is_all ? text : WholeLines(text), is_all};
  }

  absl::Status ReadFlags() {
    const TextLines& lines = readers_[0].lines();
    for (size_t size = Input::kPieceSize;; size *= 2) {
      AFDO_ASSIGN_OR_RETURN(const Ahead ahead, LookAhead(size));
      const absl::StatusOr<uint64_t> flags = readers_[0].ReadFlags(ahead.text);
      // Traces may be of any length.
      if (lines.Peek().empty() && !ahead.is_all) continue;
      End(flags.status(), lines, pieces_.emplace_back());
      if (!flags.ok()) return WithLine(flags.status());
      reading_.facts.flags = *flags;
      input_.Skip(lines.Peek().data() - ahead.text.data());
      return absl::OkStatus();
    }
  }

  // The text goes on to the next piece's first name, so that a record that is
  // too short meets what it would in the whole file.
  absl::StatusOr<absl::string_view> Cut(Piece& piece) {
    for (size_t size = Input::kPieceSize;; size *= 2) {
      AFDO_ASSIGN_OR_RETURN(const Ahead ahead, LookAhead(size));
      const char* const start = ahead.text.data();
      const absl::string_view next = ahead.is_all
                                         ? ahead.text.substr(ahead.text.size())
                                         : LastName(ahead.text);
      if (!ahead.is_all && (next.empty() || next.data() == start)) continue;
      piece.size = next.data() - start;
      input_.Skip(piece.size);
      return ahead.text.substr(0, piece.size + next.size());
    }
  }

  static absl::Status Parse(absl::string_view text, PieceReader& reader,
                            Piece& piece) {
    absl::Status status = reader.ReadRecords(text, piece.size);
    End(status, reader.lines(), piece);
    return status;
  }

  static void End(const absl::Status& status, const TextLines& lines,
                  Piece& piece) {
    piece.is_faulty = absl::IsInvalidArgument(status);
    piece.lines = piece.is_faulty ? lines.number() : lines.number_of_next() - 1;
  }

  // A line's number is known only once all earlier pieces have been read.
  absl::Status WithLine(const absl::Status& error) const {
    size_t line = 0;
    for (const Piece& piece : pieces_) {
      line += piece.lines;
      if (!piece.is_faulty) continue;
      return {error.code(),
              absl::StrCat(input_.name(), ":", line, ": ", error.message())};
    }
    return error;
  }

  const Reading& reading_;
  Input& input_;
  std::vector<PieceReader> readers_;
  std::deque<Piece> pieces_;  // The flags first.
};

}  // namespace

absl::Status ReadText(const Reading& reading) {
  return TextReader(reading).Read();
}

}  // namespace afdo::instr
