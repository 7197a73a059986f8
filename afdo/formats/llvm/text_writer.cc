#include <algorithm>
#include <charconv>
#include <cstring>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "afdo/base/parallel.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/llvm/encodings.h"
#include "afdo/formats/llvm/llvm_layout.h"
#include "afdo/io/text_file.h"
#include "gcov_model/canonicalize.h"
#include "gcov_model/llvm_names.h"

namespace afdo::llvm {
namespace {

// Whether a name would be read back as itself, wherever on a line it stood.
bool FitsText(absl::string_view name, bool contexts) {
  if (name.empty() || name[0] == ' ' || name[0] == '#' ||
      (name[0] == '[' && !contexts) || absl::StartsWith(name, kByteOrderMark) ||
      absl::StartsWith(name, kVtablesLabel)) {
    return false;
  }
  for (const char control : {'\0', '\t', '\n', '\r'}) {
    if (absl::StrContains(name, control)) return false;
  }
  if (IsContext(name)) return true;
  // A word that ends like a count would end the name.
  for (size_t space = 0; (space = name.find(' ', space + 1)) != name.npos;) {
    size_t digits = space;
    while (digits != 0 && absl::ascii_isdigit(name[digits - 1])) --digits;
    if (digits != space && (digits == 0 || name[digits - 1] == ':'))
      return false;
  }
  return true;
}

absl::Status CheckNames(const Profile& profile, int jobs) {
  constexpr size_t kNamesPerTask = 1024;
  const SymbolTable& symbols = profile.symbols;
  return TryForEachSlice(
      symbols.size(), kNamesPerTask, jobs, [&](size_t begin, size_t end) {
        for (SymbolId id = begin; id < end; ++id) {
          if (FitsText(symbols.name(id), profile.llvm.context_sensitive))
            continue;
          return absl::FailedPreconditionError(
              absl::StrCat("LLVM text cannot hold the name '", symbols.name(id),
                           "'; use --format=extbinary"));
        }
        return absl::OkStatus();
      });
}

class alignas(64) TextEncoder {
 public:
  explicit TextEncoder(const Profile& profile) : profile_(profile) {}

  void Put(const Function& function) {
    const RawVector<Record>& records = function.records;
    const absl::string_view name = profile_.symbols.name(function.symbol());
    const bool bracket = profile_.llvm.context_sensitive && !IsContext(name);
    char* at = Reserve(name.size());
    if (bracket) *at++ = '[';
    at = PutText(at, name);
    if (bracket) *at++ = ']';
    EndLine(PutCount(PutCount(at, ':', records[0].count), ':',
                     function.head_count));
    open_.assign(1, 0);
    for (uint32_t i = 1; i < records.size(); ++i) {
      const Record& record = records[i];
      while (open_.back() != record.parent) CloseBody(function);
      if (record.is_body()) {
        const absl::string_view callee = profile_.symbols.name(record.symbol());
        at = StartLine(record.location, callee.size());
        *at++ = ' ';
        EndLine(PutCount(PutText(at, callee), ':', record.count));
        open_.push_back(i);
        continue;
      }
      targets_.clear();
      if (record.is_vtable()) {
        at = StartLine(record.location, kVtablesLabel.size());
        *at++ = ' ';
        at = PutText(at, absl::StripSuffix(kVtablesLabel, " "));
        const absl::Span<const Record> tables = VtablesAt(function, i);
        targets_.assign(tables.begin(), tables.end());
        i += tables.size() - 1;
      } else {
        at = PutCount(StartLine(record.location, 0), ' ', record.count);
        while (i + 1 < records.size() && records[i + 1].is_target()) {
          targets_.push_back(records[++i]);
        }
      }
      EndLine(targets_.empty() ? at : PutTargets(at));
    }
    while (!open_.empty()) CloseBody(function);
  }

  absl::Status FlushTo(ByteSink& sink) {
    return sink.Write({bytes_.data(), std::exchange(size_, 0)});
  }

  bool saturated() const { return saturated_; }

 private:
  static constexpr size_t kMostDigits = 20;

  // Makes room for `size` bytes, and for the numbers and marks of a line.
  char* Reserve(size_t size) {
    const size_t needed = size_ + size + 4 * kMostDigits;
    if (bytes_.size() < needed) bytes_.resize(2 * needed);
    return bytes_.data() + size_;
  }

  static char* PutText(char* at, absl::string_view text) {
    return std::copy(text.begin(), text.end(), at);
  }
  static char* PutNumber(char* at, uint64_t number) {
    return std::to_chars(at, at + kMostDigits, number).ptr;
  }
  char* PutCount(char* at, char separator, Count count) {
    saturated_ |= count == kMaxCount;
    *at++ = separator;
    return PutNumber(at, count);
  }

  char* Indent(size_t more) {
    return std::fill_n(Reserve(open_.size() + more), open_.size(), ' ');
  }
  char* StartLine(Location location, size_t more) {
    char* at = PutNumber(Indent(more), LineOf(location));
    if (DiscriminatorOf(location) != 0) {
      *at++ = '.';
      at = PutNumber(at, DiscriminatorOf(location));
    }
    *at++ = ':';
    return at;
  }
  void EndLine(char* at) {
    *at++ = '\n';
    size_ = at - bytes_.data();
  }

  // The most called first, as LLVM lists them.
  char* PutTargets(char* at) {
    std::ranges::sort(targets_, {}, [](const Record& target) {
      return std::pair(~target.count, target.symbol());
    });
    for (const Record& target : targets_) {
      const absl::string_view name = profile_.symbols.name(target.symbol());
      size_ = at - bytes_.data();
      at = Reserve(name.size());
      *at++ = ' ';
      at = PutCount(PutText(at, name), ':', target.count);
    }
    return at;
  }

  void PutMetadata(absl::string_view label, uint64_t value) {
    char* at = PutText(Indent(label.size()), label);
    *at++ = ' ';
    EndLine(PutNumber(at, value));
  }

  // A body's metadata comes after all that is inlined into it.
  void CloseBody(const Function& function) {
    const BodyExtras extras =
        function.extras.empty() ? BodyExtras() : function.extras[open_.back()];
    if (profile_.llvm.probe_based) PutMetadata(kChecksumLabel, extras.checksum);
    if (extras.attributes != 0)
      PutMetadata(kAttributesLabel, extras.attributes);
    open_.pop_back();
  }

  const Profile& profile_;
  RawVector<char> bytes_;
  size_t size_ = 0;
  bool saturated_ = false;
  std::vector<uint32_t> open_;  // The bodies around the current line.
  std::vector<Record> targets_;
};

}  // namespace

absl::StatusOr<WriteReport> WriteText(const Profile& profile, int jobs,
                                      ByteSink& sink) {
  AFDO_RETURN_IF_ERROR(CheckNames(profile, jobs));
  // An empty comment keeps odd bytes from being taken for a signature.
  if (!profile.functions.empty() &&
      !std::ranges::all_of(
          profile.symbols.name(profile.functions[0].symbol()).substr(0, 8),
          absl::ascii_isprint)) {
    AFDO_RETURN_IF_ERROR(sink.Write("#\n"));
  }
  const std::vector<Batch> batches = SplitIntoBatches(profile);
  std::vector<TextEncoder> encoders(jobs, TextEncoder(profile));
  AFDO_RETURN_IF_ERROR(ParallelPipeline(
      batches.size(), jobs,
      [&](size_t batch, int worker) {
        for (size_t i = batches[batch].begin; i < batches[batch].end; ++i) {
          encoders[worker].Put(profile.functions[i]);
        }
        return absl::OkStatus();
      },
      [&](size_t, int worker) { return encoders[worker].FlushTo(sink); }));
  return WriteReport{
      .saturated = std::ranges::any_of(encoders, &TextEncoder::saturated)};
}

}  // namespace afdo::llvm
