#include <algorithm>
#include <deque>
#include <mutex>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "afdo/base/parallel.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/llvm/llvm_format.h"
#include "afdo/formats/llvm/llvm_layout.h"
#include "afdo/formats/llvm/record_appender.h"
#include "afdo/formats/llvm/text_chunks.h"
#include "afdo/formats/llvm/text_scan.h"
#include "afdo/io/text_file.h"
#include "gcov_model/llvm_names.h"

namespace afdo {
namespace llvm {
namespace {

constexpr size_t kNowhere = absl::string_view::npos;

// One thread's reader of chunks.
class alignas(64) TextReader {
 public:
  TextReader(const std::string& name, char line_end, const ReadTarget& target)
      : name_(name),
        line_end_(line_end),
        target_(target),
        first_(target.info.llvm) {}

  // After one that does not end a function, the next must follow.
  absl::Status Read(const TextChunk& chunk) {
    line_number_ = chunk.lines_before;
    is_first_ |= line_number_ == 0;
    const size_t nul = chunk.text().find('\0');
    absl::string_view text = chunk.text().substr(0, nul);
    for (size_t end; (end = text.find(line_end_)) != kNowhere;) {
      AFDO_RETURN_IF_ERROR(ReadLine(text.substr(0, end)));
      text.remove_prefix(end + 1);
    }
    if (nul != kNowhere) {
      return ErrorAt(line_number_ + 1, "a NUL byte, which text cannot hold");
    }
    AFDO_RETURN_IF_ERROR(ReadLine(text));
    InternNames();
    return chunk.ends_function && !open_.empty() ? FinishFunction()
                                                 : absl::OkStatus();
  }

  // It has the file's start, and has not come to the end of a function.
  bool is_first() const { return is_first_; }

  // What any one line can show.
  void AddTraitsTo(LlvmTraits& traits) const {
    traits.hashed_names |= traits_.hashed_names;
    traits.vtables |= traits_.vtables;
    traits.pre_inlined |= traits_.pre_inlined;
  }

 private:
  // A body that later lines may belong to: those indented more than it is.
  struct OpenBody {
    uint32_t index;
    size_t indent;
  };

  absl::Status ErrorAt(uint64_t line_number, absl::string_view cause) const {
    return LineError({.place = absl::StrCat(name_, ":", line_number)}, cause);
  }

  absl::Status Expected(absl::string_view what) const {
    constexpr size_t kMostShown = 60;
    return ErrorAt(line_number_,
                   absl::StrCat(is_first_ && open_.empty()
                                    ? "not a profile in any known format; as "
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
    if (!open_.empty()) AFDO_RETURN_IF_ERROR(FinishFunction());
    const bool is_context = text.front() == '[';
    if (is_first_) first_.context_sensitive = is_context;
    if (is_context != first_.context_sensitive) {
      return ErrorAt(line_number_,
                     "context-sensitive and flat functions are mixed");
    }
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
    if (open_.size() > kMaxInlineDepth) {
      return ErrorAt(line_number_,
                     absl::StrCat("a function is inlined more than ",
                                  kMaxInlineDepth, " levels deep"));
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

  // Names point into the chunk, so this comes before the next.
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
    open_.clear();
    if (std::exchange(is_first_, false)) first_.probe_based = has_checksum_;
    if (has_checksum_ != first_.probe_based) {
      return ErrorAt(header_line_,
                     "probe-based and line-based functions are mixed: only "
                     "some have a !CFGChecksum");
    }
    if (!function_.extras.empty()) {
      function_.extras.resize(records_.size());
    }
    return target_.add(function_);
  }

  const std::string& name_;
  char line_end_;
  const ReadTarget& target_;
  LlvmTraits& first_;  // What the first function decides for all.
  LlvmTraits traits_;

  absl::string_view line_;
  uint64_t line_number_ = 0;
  bool is_first_ = false;

  Function function_;
  RecordAppender records_{function_.records};
  uint64_t header_line_ = 0;
  bool has_checksum_ = false;
  std::string context_;
  std::vector<OpenBody> open_;  // Empty between functions.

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
  // One thread at a time takes a chunk, and cannot keep more than these busy.
  constexpr int kMostJobs = 16;
  const int jobs = std::min(target.jobs, kMostJobs);
  llvm::TextChunker chunker(input);
  std::mutex turn;
  EarliestError error;
  std::deque<llvm::TextReader> readers;
  for (int i = 0; i < jobs; ++i)
    readers.emplace_back(input.name(), chunker.line_end(), target);
  ParallelFor(jobs, jobs, [&](size_t task, int) {
    llvm::TextReader& reader = readers[task];
    llvm::TextChunk chunk;
    for (std::unique_lock lock(turn); !chunker.ended() && !error.any();) {
      absl::Status status = chunker.Take(chunk);
      // The others need the first function, and could not go on inside one.
      if (chunk.ends_function && chunk.lines_before != 0 &&
          !reader.is_first() && status.ok())
        lock.unlock();
      if (status.ok()) status = reader.Read(chunk);
      error.Note(chunk.lines_before, std::move(status));
      if (!lock) lock.lock();
    }
  });
  AFDO_RETURN_IF_ERROR(error.status());
  for (const llvm::TextReader& reader : readers) {
    if (reader.is_first())
      return input.Error(0, "the file has only comments and blank lines");
    reader.AddTraitsTo(target.info.llvm);
  }
  return absl::OkStatus();
}

}  // namespace afdo
