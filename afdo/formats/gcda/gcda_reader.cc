#include "afdo/formats/gcda/gcda_reader.h"

#include <climits>
#include <filesystem>
#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/gcda/gcda_layout.h"
#include "afdo/formats/gcda/header_reader.h"
#include "afdo/io/words.h"

namespace afdo {
namespace {

// The records of one file, which are all in the input's window.
class RecordParser {
 public:
  RecordParser(Input& input, GcdaFile& file)
      : input_(input),
        file_(file),
        order_(file.header.order),
        layout_(file.header),
        kinds_(CounterKindsOf(file.header.gcc())),
        next_(input.window().data()),
        end_(next_ + input.window().size()) {}

  absl::Status Parse() {
    bool has_ended = false;
    while (next_ != end_) {
      record_ = next_;
      if (left() < 4) return Truncated();
      const uint32_t tag = U32();
      // In a stream, the next file shows as well that this one is whole.
      if (tag == kGcdaStreamMagic) next_ = record_;
      has_ended = tag == 0 || tag == kGcdaStreamMagic;
      if (has_ended) break;
      if (left() < 4) return Truncated();
      if (tag == gcda::kFunctionTag) {
        AFDO_RETURN_IF_ERROR(ParseFunction());
      } else if (tag == layout_.summary_tag) {
        AFDO_RETURN_IF_ERROR(ParseSummary());
      } else {
        return Error(
            absl::StrFormat("tag %#010x does not belong here in a "
                            "file of %s",
                            tag, file_.header.Compiler()));
      }
    }
    if (file_.functions.empty() && record_ != end_ - 4 && next_ == end_)
      return input_.Truncated("the header");
    if (file_.header.from_clang && file_.summaries.empty())
      return input_.Truncated("the functions, before the summary");
    // Nothing else tells that functions are missing.
    if (!has_ended && !file_.header.from_clang)
      return input_.Truncated(
          "the functions, before the zero word that ends them");
    input_.Skip(next_ - input_.window().data());
    return absl::OkStatus();
  }

 private:
  size_t left() const { return end_ - next_; }
  uint32_t U32() { return LoadU32(std::exchange(next_, next_ + 4), order_); }
  uint64_t U64() { return LoadU64(std::exchange(next_, next_ + 8), order_); }
  int64_t Length() {
    return int64_t{static_cast<int32_t>(U32())} * layout_.length_unit;
  }

  absl::Status Error(absl::string_view cause) const {
    return input_.Error(input_.offset() + (record_ - input_.window().data()),
                        cause);
  }
  absl::Status Truncated() const { return input_.Truncated("a record"); }
  absl::Status WrongLength(absl::string_view record, int64_t length) const {
    return Error(absl::StrFormat("the %s record cannot be %d bytes long",
                                 record, length));
  }

  absl::Status ParseFunction() {
    const int64_t length = Length();
    const auto first = static_cast<uint32_t>(file_.records.size());
    if (length == 0) {
      file_.functions.push_back({true, 0, 0, 0, first, first});
      return absl::OkStatus();
    }
    if (length != gcda::kFunctionSize) return WrongLength("function", length);
    if (left() < gcda::kFunctionSize) return Truncated();
    GcdaFunction& function = file_.functions.emplace_back();
    function = {false, U32(), U32(), U32(), first, first};
    uint32_t indexes = 0;
    while (left() >= 8) {
      // Rotating makes any other tag a large index.
      const uint32_t index =
          std::rotr(LoadU32(next_, order_) - gcda::kFirstCounterTag,
                    gcda::kCounterTagShift);
      if (index >= kCounterIndexes || indexes >> index != 0 ||
          kinds_[index] == nullptr) {
        break;
      }
      indexes |= 1U << index;
      record_ = std::exchange(next_, next_ + 4);
      if (const int64_t size = Length(); size != 0)
        AFDO_RETURN_IF_ERROR(ParseCounters(*kinds_[index], size));
    }
    function.records_end = file_.records.size();
    if (file_.indexes == 0) file_.indexes = indexes;
    if (indexes == file_.indexes && indexes != 0) return absl::OkStatus();
    if (left() < 8) return input_.Truncated("a function's counters");
    return Error(absl::StrFormat(
        "function %d lacks a kind of counter that it or another has",
        function.ident));
  }

  absl::Status ParseCounters(const CounterKind& kind, int64_t length) {
    const bool zeros = length < 0;
    const uint64_t bytes = zeros ? -length : length;
    const auto size = static_cast<uint32_t>(bytes / 8);
    if (bytes % 8 != 0 || (kind.site_size > 1 && size % kind.site_size != 0) ||
        (zeros && (!layout_.abbreviates_zeros || kind.has_value_sites()))) {
      return WrongLength(kind.name, length);
    }
    const auto begin = static_cast<uint32_t>(file_.counters.size());
    file_.records.push_back({static_cast<uint32_t>(kind.index), size,
                             zeros ? CounterRecord::kNotStored : begin});
    if (zeros) return absl::OkStatus();
    if (left() < bytes) return Truncated();
    file_.counters.resize(begin + size);
    const absl::Span<Count> counters(&file_.counters[begin], size);
    Count bits = 0;
    for (Count& counter : counters) bits |= counter = U64();
    if (kind.rule == CounterRule::kAdd && bits > kMaxGccCount)
      return Error(
          absl::StrFormat("a negative count in the %s record", kind.name));
    return kind.rule == CounterRule::kTop32 ? CheckSites(kind, counters)
                                            : absl::OkStatus();
  }

  absl::Status CheckSites(const CounterKind& kind,
                          absl::Span<const Count> counters) const {
    while (!counters.empty()) {
      if (counters.size() < 2 || counters[1] > (counters.size() - 2) / 2) {
        return Error(absl::StrFormat(
            "a table of values runs past the end of its %s record", kind.name));
      }
      counters.remove_prefix(2 + 2 * counters[1]);
    }
    return absl::OkStatus();
  }

  absl::Status ParseSummary() {
    const int64_t length = Length();
    const uint32_t size =
        layout_.has_cut_summary ? gcda::kCutSummarySize : gcda::kSummarySize;
    if (layout_.has_histogram ? length < gcda::kBucketsOffset
                              : length != size) {
      return WrongLength("summary", length);
    }
    if (left() < static_cast<size_t>(length)) return Truncated();
    if (!layout_.has_histogram) {
      if (!file_.summaries.empty()) return Error("a second summary");
      if (layout_.has_cut_summary) U64();
      file_.summaries.push_back(
          {.runs = U32(), .sum_max = layout_.has_cut_summary ? 0 : U32()});
      return absl::OkStatus();
    }
    GcdaSummary& summary = file_.summaries.emplace_back();
    summary.checksum = U32();
    summary.arcs = U32();
    summary.runs = U32();
    summary.sum_all = U64();
    summary.run_max = U64();
    summary.sum_max = U64();
    for (uint32_t word = 0; word < gcda::kBitmapWords; ++word) {
      for (uint32_t bits = U32(); bits != 0; bits &= bits - 1)
        summary.histogram.push_back({32 * word + std::countr_zero(bits)});
    }
    if (static_cast<size_t>(length) !=
        gcda::kBucketsOffset + gcda::kBucketSize * summary.histogram.size()) {
      return WrongLength("summary", length);
    }
    for (HistogramBucket& bucket : summary.histogram) {
      if (bucket.index >= kHistogramBuckets)
        return Error("the histogram has too many buckets");
      bucket = {bucket.index, U32(), U64(), U64()};
    }
    return absl::OkStatus();
  }

  Input& input_;
  GcdaFile& file_;
  const std::endian order_;
  const gcda::Layout layout_;
  const CounterKinds kinds_;
  const char* next_;
  const char* const end_;
  const char* record_ = nullptr;  // Where the record being read starts.
};

// GCC from 4.7 to 11 starts with a summary, and writes no file for an object
// without functions. Clang has the summary last.
bool IsInClangsOrder(const GcdaHeader& header, absl::string_view records) {
  if (header.version < gcda::kGcc47 || header.gcc() >= 12 || records.size() < 8)
    return false;
  if (LoadU32(records.data(), header.order) == gcda::kFunctionTag) return true;
  const uint64_t size = 4 * uint64_t{LoadU32(&records[4], header.order)};
  return size <= gcda::kCutSummarySize && records.size() == 8 + size + 8 &&
         LoadU64(&records[8 + size], header.order) == 0;
}

absl::Status ReadHeader(Input& input, GcdaHeader& header) {
  const uint64_t start = input.offset();
  AFDO_RETURN_IF_ERROR(gcda::ReadHeader(input, kGcovMagic, ".gcda", header));
  header.from_clang = IsInClangsOrder(header, input.window());
  if (header.from_clang || header.gcc() >= kOldestGcdaGcc)
    return absl::OkStatus();
  if (input.window().size() < 8) return input.Truncated("the header");
  return input.Error(
      start + 4,
      absl::StrFormat("this is a .gcda file of GCC %s%s; only those of GCC %d "
                      "to %d and of Clang from 11 on can be read",
                      header.GccRelease(),
                      header.GccRelease() == "4.2" ? " or Clang before 11" : "",
                      kOldestGcdaGcc, kNewestGcdaGcc));
}

}  // namespace

bool IsGcdaStream(absl::string_view start) {
  return OrderOfMagic(start, kGcdaStreamMagic).has_value();
}

absl::Status ReadGcda(Input& input, GcdaFile& file) {
  file.Clear();
  AFDO_RETURN_IF_ERROR(input.ReadAll().status());
  AFDO_RETURN_IF_ERROR(ReadHeader(input, file.header));
  return RecordParser(input, file).Parse();
}

absl::StatusOr<std::string> ReadStreamedGcda(Input& input, GcdaFile& file) {
  AFDO_RETURN_IF_ERROR(input.ReadAll().status());
  const uint64_t start = input.offset();
  const std::optional<std::endian> order =
      OrderOfMagic(input.window(), kGcdaStreamMagic);
  if (!order.has_value())
    return input.Error(start, "the stream's next file name is missing");
  WordCursor words(input, *order);
  words.Bytes(8, "a file name");
  const uint32_t size = words.U32("a file name");
  if (size > PATH_MAX) words.RejectLastWord("the file name is too long");
  const absl::string_view bytes = words.Bytes(size, "a file name");
  AFDO_RETURN_IF_ERROR(words.status());
  const std::string name(bytes.substr(0, bytes.find('\0')));
  // At the root, `..` leads nowhere.
  std::string path =
      std::filesystem::path("/./" + name).lexically_normal().relative_path();
  if (!absl::EndsWith(path, ".gcda")) {
    return input.Error(
        start, absl::StrCat("the name '", name, "' does not end in .gcda"));
  }
  AFDO_RETURN_IF_ERROR(ReadGcda(input, file));
  return path;
}

absl::Status ReadGcdaStream(Input& input, StreamedGcdaConsumer consume) {
  AFDO_ASSIGN_OR_RETURN(absl::string_view rest, input.ReadAll());
  for (GcdaFile file; !rest.empty(); rest = input.window()) {
    AFDO_ASSIGN_OR_RETURN(const std::string path,
                          ReadStreamedGcda(input, file));
    rest.remove_suffix(input.window().size());
    AFDO_RETURN_IF_ERROR(consume(path, file, rest));
  }
  return absl::OkStatus();
}

}  // namespace afdo
