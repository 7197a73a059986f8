#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/llvm/llvm_format.h"
#include "afdo/formats/llvm/llvm_layout.h"
#include "afdo/formats/llvm/record_appender.h"
#include "afdo/formats/llvm/text_scan.h"
#include "afdo/io/text_file.h"
#include "gcov_model/llvm_names.h"

namespace afdo {
namespace llvm {
namespace {

constexpr size_t kNowhere = absl::string_view::npos;

class TextReader {
 public:
  TextReader(Input& input, const ReadTarget& target)
      : input_(input), target_(target), traits_(target.info.llvm) {}

  absl::Status Read() {
    const absl::string_view start = input_.window();
    // Old Mac OS ended lines with a return alone.
    const bool only_returns =
        !absl::StrContains(start, '\n') &&
        absl::StrContains(start.substr(0, start.size() - 1), '\r');
    const char line_end = only_returns ? '\r' : '\n';
    for (bool more = true; more;) {
      absl::string_view text = input_.window();
      const size_t nul = text.find('\0');
      text = text.substr(0, nul);
      for (size_t end; (end = text.find(line_end)) != kNowhere;) {
        AFDO_RETURN_IF_ERROR(ReadLine(text.substr(0, end)));
        text.remove_prefix(end + 1);
      }
      if (nul != kNowhere) {
        return ErrorAt(line_number_ + 1, "a NUL byte, which text cannot hold");
      }
      InternNames();
      input_.Skip(input_.window().size() - text.size());
      // Doubling keeps the search for the end of a long line linear.
      more = input_.Fill(2 * text.size() + 1) ||
             input_.window().size() > text.size();
    }
    AFDO_ASSIGN_OR_RETURN(const absl::string_view last_line, input_.ReadAll());
    AFDO_RETURN_IF_ERROR(ReadLine(last_line));
    if (!open_.empty()) return FinishFunction();
    return input_.Error(0, "the file has only comments and blank lines");
  }

 private:
  // A body that later lines may belong to: those indented more than it is.
  struct OpenBody {
    uint32_t index;
    size_t indent;
  };

  absl::Status ErrorAt(uint64_t line_number, absl::string_view cause) const {
    return LineError({.place = absl::StrCat(input_.name(), ":", line_number)},
                     cause);
  }

  absl::Status Expected(absl::string_view what) const {
    constexpr size_t kMostShown = 60;
    return ErrorAt(
        line_number_,
        absl::StrCat(open_.empty() ? "not a profile in any known format; as "
                                     "LLVM text: "
                                   : "",
                     "expected ", what, ", but found '",
                     line_.substr(0, kMostShown),
                     line_.size() > kMostShown ? "...'" : "'"));
  }

  absl::Status ReadLine(absl::string_view line) {
    ++line_number_;
    // On any line, because files get concatenated.
    if (!line.empty() && line.front() == kByteOrderMark.front()) {
      absl::ConsumePrefix(&line, kByteOrderMark);
    }
    while (!line.empty() && absl::ascii_isspace(line.back())) {
      line.remove_suffix(1);
    }
    const size_t indent = CountLeadingSpaces(line);
    line_ = line.substr(indent);
    SkipBlanks(line_);
    if (line_.empty() || line_.front() == '#') return absl::OkStatus();
    if (line_.size() == line.size()) return ReadHeader(line_);
    if (open_.empty()) return Expected("an unindented NAME:TOTAL:HEAD");
    if (indent + line_.size() != line.size()) {
      return ErrorAt(line_number_,
                     "a tab leaves the depth of inlining unclear; indent with "
                     "spaces");
    }
    while (open_.back().indent >= indent) open_.pop_back();
    return line_.front() == '!' ? ReadMetadata(line_)
                                : ReadBodyLine(line_, indent);
  }

  absl::Status ReadHeader(absl::string_view text) {
    Count head_count;
    Count total;
    if (!TakeLastCount(text, head_count) || !TakeLastCount(text, total)) {
      return Expected("NAME:TOTAL:HEAD, or an indented line");
    }
    const bool first = open_.empty();
    if (!first) AFDO_RETURN_IF_ERROR(FinishFunction());
    const bool is_context = text.front() == '[';
    if (!first && is_context != traits_.context_sensitive) {
      return ErrorAt(line_number_,
                     "context-sensitive and flat functions are mixed");
    }
    traits_.context_sensitive = is_context;
    if (is_context) {
      const std::vector<Frame> frames = FramesOf(text);
      context_ = ContextName(frames);
      if (frames[0].function == text || FramesOf(context_) != frames) {
        return Expected("a context such as [main:3 @ f:1.2 @ g]");
      }
      for (const Frame& frame : frames) NoteName(frame.function);
      text = context_;
    }
    function_.head_count = head_count;
    function_.timestamp = 0;
    function_.records.clear();
    records_ = RecordAppender(function_.records);
    function_.extras.clear();
    open_.assign(1, {0, 0});
    header_line_ = line_number_;
    has_checksum_ = false;
    AddNamed(Record::Body(0, 0, 0, total), text);
    return absl::OkStatus();
  }

  absl::Status ReadBodyLine(absl::string_view text, size_t indent) {
    uint32_t line;
    uint32_t discriminator = 0;
    if (!TakeNumber(text, line) ||
        (Take(text, '.') && !TakeNumber(text, discriminator)) ||
        !Take(text, ':')) {
      return Expected("LINE[.DISCRIMINATOR]: with 32-bit numbers");
    }
    SkipBlanks(text);
    const Location location = MakeLocation(line, discriminator);
    const uint32_t body = open_.back().index;
    const uint32_t index = records_.size();
    Count count;
    if (absl::string_view rest = text;
        TakeNumber(rest, count) && (rest.empty() || IsBlank(rest.front()))) {
      if (line > kMaxLineOffset) return Expected("a line offset up to 65535");
      records_.Add(Record::Position(body, location, count));
      return rest.empty() ? absl::OkStatus()
                          : ReadCountedNames(rest, Record::Target(index, 0, 0));
    }
    if (absl::ConsumePrefix(&text, kVtablesLabel)) {
      traits_.vtables = true;
      return ReadCountedNames(text, Record::Vtable(body, location, 0, 0));
    }
    if (!TakeLastCount(text, count)) {
      return Expected("a 64-bit COUNT or NAME:TOTAL after the location");
    }
    open_.push_back({index, indent});
    AddNamed(Record::Body(body, location, 0, count), text);
    return absl::OkStatus();
  }

  // Adds a copy of `record` for each NAME:COUNT. A name may hold spaces: it
  // runs to the first word that ends in a count.
  absl::Status ReadCountedNames(absl::string_view text, Record record) {
    for (SkipBlanks(text); !text.empty(); SkipBlanks(text)) {
      absl::string_view target = text.substr(0, text.find(' '));
      while (target.size() < text.size() && NameSizeBeforeCount(target) == 0) {
        target = text.substr(0, text.find(' ', target.size() + 1));
      }
      text.remove_prefix(target.size());
      if (!TakeLastCount(target, record.count) ||
          absl::StrContains(target, '\t')) {
        return Expected(
            absl::StrCat(record.is_target() ? "call targets" : "virtual tables",
                         " as NAME:COUNT, with spaces between"));
      }
      AddNamed(record, target);
    }
    return absl::OkStatus();
  }

  absl::Status ReadMetadata(absl::string_view text) {
    // Says only that nothing is inlined into the function.
    if (text == "!Flat") return absl::OkStatus();
    const bool is_checksum = absl::ConsumePrefix(&text, kChecksumLabel);
    const bool known =
        is_checksum || absl::ConsumePrefix(&text, kAttributesLabel);
    SkipBlanks(text);
    BodyExtras given;
    if (!known ||
        !(is_checksum ? TakeNumber(text, given.checksum)
                      : TakeNumber(text, given.attributes)) ||
        !text.empty()) {
      return Expected("!CFGChecksum: NUMBER or !Attributes: NUMBER");
    }
    function_.extras.resize(records_.size());
    BodyExtras& extras = function_.extras[open_.back().index];
    if (is_checksum && extras.checksum != 0) {
      return ErrorAt(line_number_, "a second checksum for one body");
    }
    extras.checksum |= given.checksum;
    extras.attributes |= given.attributes;
    has_checksum_ |= is_checksum;
    traits_.pre_inlined |= (given.attributes & kShouldBeInlined) != 0;
    return absl::OkStatus();
  }

  void NoteName(absl::string_view name) {
    traits_.hashed_names |= absl::ascii_isdigit(name[0]) && IsHashedName(name);
  }

  [[gnu::always_inline]] void AddNamed(Record record, absl::string_view name) {
    NoteName(name);
    names_.emplace_back().text = name;
    named_records_.push_back(records_.Add(record));
  }

  // Names point into the window, so this comes before it moves.
  void InternNames() {
    if (target_.symbols != nullptr) {
      symbols_.resize(names_.size());
      target_.symbols->Intern(names_, symbols_.data());
      for (size_t i = 0; i < names_.size(); ++i) {
        function_.records[named_records_[i]].set_symbol(symbols_[i]);
      }
    }
    names_.clear();
    named_records_.clear();
  }

  absl::Status FinishFunction() {
    InternNames();
    records_.Finish();
    if (std::exchange(any_finished_, true) &&
        has_checksum_ != traits_.probe_based) {
      return ErrorAt(header_line_,
                     "probe-based and line-based functions are mixed: only "
                     "some have a !CFGChecksum");
    }
    traits_.probe_based = has_checksum_;
    if (!function_.extras.empty()) {
      function_.extras.resize(records_.size());
    }
    return target_.add(function_);
  }

  Input& input_;
  const ReadTarget& target_;
  LlvmTraits& traits_;

  absl::string_view line_;
  uint64_t line_number_ = 0;
  bool any_finished_ = false;

  Function function_;
  RecordAppender records_{function_.records};
  uint64_t header_line_ = 0;
  bool has_checksum_ = false;
  std::string context_;
  std::vector<OpenBody> open_;  // Empty only before the first function.

  // Names that are yet to be interned, and the records that they are for.
  std::vector<Name> names_;
  std::vector<uint32_t> named_records_;
  RawVector<SymbolId> symbols_;
};

}  // namespace
}  // namespace llvm

bool IsLlvmText(Input& input, Format /*format*/) {
  for (size_t start = 0;;) {
    const absl::string_view rest = input.window().substr(start);
    const size_t end = rest.find_first_of({"\n\r\0", 3});
    if (end == rest.npos && input.Fill(input.window().size() + 1)) {
      input.Fill(2 * input.window().size());
      continue;
    }
    absl::string_view line = input.window().substr(start, end);
    if (end != rest.npos && rest[end] == '\0') return false;
    line = absl::StripAsciiWhitespace(absl::StripPrefix(line, kByteOrderMark));
    Count count;
    Count head_count;
    if (!line.empty() && line.front() != '#')
      return llvm::TakeLastCount(line, head_count) &&
             llvm::TakeLastCount(line, count);
    if (end == rest.npos) return false;
    start += end + 1;
  }
}

absl::Status ReadLlvmText(Input& input, const ReadTarget& target) {
  input.Fill(Input::kPieceSize);
  return llvm::TextReader(input, target).Read();
}

}  // namespace afdo
