#include "afdo/formats/gcda/gcda_writer.h"

#include <algorithm>
#include <array>
#include <utility>

#include "afdo/formats/gcda/gcda_layout.h"
#include "afdo/io/words.h"

namespace afdo {
namespace {

class Encoder {
 public:
  explicit Encoder(const GcdaFile& file)
      : file_(file),
        order_(file.header.order),
        layout_(file.header),
        kinds_(CounterKindsOf(file.header.gcc())) {}

  absl::string_view Encode(RawVector<char>& buffer) {
    buffer.resize(MostBytes());
    next_ = buffer.data();
    U32(kGcovMagic);
    U32(file_.header.version);
    U32(file_.header.stamp);
    if (layout_.has_checksum) U32(file_.header.checksum);
    // Clang's runtime updates a file in place, and trusts it to have its own
    // order and size.
    const bool from_clang = file_.header.from_clang;
    if (!from_clang) Summaries();
    for (const GcdaFunction& function : file_.functions) Function(function);
    if (from_clang) {
      Summaries();
      U32(0);
    }
    U32(0);
    return {buffer.data(), static_cast<size_t>(next_ - buffer.data())};
  }

 private:
  size_t MostBytes() const {
    constexpr size_t kHeaderAndEnd = 20;
    return kHeaderAndEnd +
           file_.summaries.size() * (8 + gcda::kBucketsOffset +
                                     kHistogramBuckets * gcda::kBucketSize) +
           file_.functions.size() *
               (8 + gcda::kFunctionSize + 8 * kCounterIndexes) +
           file_.counters.size() * 8;
  }

  void U32(uint32_t word) {
    StoreU32(std::exchange(next_, next_ + 4), word, order_);
  }
  void U64(uint64_t number) {
    StoreU64(std::exchange(next_, next_ + 8), number, order_);
  }
  void Tag(uint32_t tag, int64_t bytes) {
    U32(tag);
    U32(layout_.length_unit == 1 ? bytes : bytes / 4);
  }

  void Summaries() {
    for (const GcdaSummary& summary : file_.summaries) Summary(summary);
  }

  void Summary(const GcdaSummary& summary) {
    if (layout_.has_cut_summary) {
      Tag(layout_.summary_tag, gcda::kCutSummarySize);
      U64(0);
      U32(Saturate(summary.runs, UINT32_MAX));
      return;
    }
    if (!layout_.has_histogram) {
      Tag(layout_.summary_tag, gcda::kSummarySize);
      U32(Saturate(summary.runs, UINT32_MAX));
      U32(Saturate(summary.sum_max, UINT32_MAX));
      return;
    }
    Tag(layout_.summary_tag,
        gcda::kBucketsOffset +
            gcda::kBucketSize * std::ssize(summary.histogram));
    U32(summary.checksum);
    U32(summary.arcs);
    U32(Saturate(summary.runs, UINT32_MAX));
    U64(summary.sum_all);
    U64(summary.run_max);
    U64(summary.sum_max);
    std::array<uint32_t, gcda::kBitmapWords> bitmap = {};
    for (const HistogramBucket& bucket : summary.histogram)
      bitmap[bucket.index / 32] |= 1U << bucket.index % 32;
    for (const uint32_t word : bitmap) U32(word);
    for (const HistogramBucket& bucket : summary.histogram) {
      U32(bucket.counters);
      U64(bucket.min);
      U64(bucket.sum);
    }
  }

  void Function(const GcdaFunction& function) {
    Tag(gcda::kFunctionTag, function.placeholder ? 0 : gcda::kFunctionSize);
    if (function.placeholder) return;
    U32(function.ident);
    U32(function.lineno_checksum);
    U32(function.cfg_checksum);
    absl::Span<const CounterRecord> records = file_.RecordsOf(function);
    for (uint32_t left = file_.indexes; left != 0; left &= left - 1) {
      const uint32_t index = std::countr_zero(left);
      const uint32_t tag =
          gcda::kFirstCounterTag + (index << gcda::kCounterTagShift);
      if (records.empty() || records.front().index != index) {
        Tag(tag, 0);
        continue;
      }
      Counters(tag, records.front());
      records.remove_prefix(1);
    }
  }

  void Counters(uint32_t tag, const CounterRecord& record) {
    const absl::Span<const Count> counters = file_.CountersOf(record);
    const bool abbreviated =
        layout_.abbreviates_zeros && !kinds_[record.index]->has_value_sites() &&
        std::ranges::all_of(counters, [](Count count) { return count == 0; });
    Tag(tag, int64_t{record.size} * (abbreviated ? -8 : 8));
    if (abbreviated) return;
    for (const Count counter : counters) U64(counter);
  }

  const GcdaFile& file_;
  const std::endian order_;
  const gcda::Layout layout_;
  const CounterKinds kinds_;
  char* next_ = nullptr;
};

}  // namespace

absl::string_view EncodeGcda(const GcdaFile& file, RawVector<char>& buffer) {
  return Encoder(file).Encode(buffer);
}

}  // namespace afdo
