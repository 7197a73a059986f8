#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "afdo/base/parallel.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/instr/layout.h"
#include "afdo/formats/instr/writer.h"
#include "afdo/formats/llvm/varint.h"
#include "gcov_model/instr/versions.h"

namespace afdo::instr {
namespace {

template <typename T = uint64_t>
void Put(char*& at, std::type_identity_t<T> number) {
  if (kSwapLittle) number = std::byteswap(number);
  std::memcpy(at, &number, sizeof number);
  at += sizeof number;
}

void AppendWords(std::string& out, std::initializer_list<uint64_t> words) {
  for (const uint64_t word : words) llvm::AppendFixed64(out, word);
}

void AppendPadded(std::string& out, absl::string_view bytes) {
  AppendWords(out, {bytes.size()});
  absl::StrAppend(&out, bytes, std::string(PaddingAfter(bytes.size()), '\0'));
}

void AppendSummary(std::string& out, const CounterSummary& summary) {
  AppendWords(out,
              {kSummaryFields, summary.entries.size(), summary.num_functions,
               summary.num_counts, summary.max_head_count, summary.max_count,
               summary.max_later_count, summary.total});
  for (const auto& [cutoff, hot] : summary.entries)
    AppendWords(out, {cutoff, hot.min_count, hot.num_counts});
}

std::string BinaryIdsOf(const Profile& profile) {
  std::string ids;
  for (const std::string& id : profile.binary_ids) AppendPadded(ids, id);
  std::string section;
  AppendPadded(section, ids);
  return section;
}

std::string VtableNamesOf(const Profile& profile) {
  std::vector<absl::string_view> names;
  names.reserve(profile.vtables.size());
  for (const uint32_t id : profile.vtables)
    names.push_back(profile.names.pool[id].text);
  std::ranges::sort(names);
  const std::string joined = absl::StrJoin(names, {&kNameSeparator, 1});
  std::string chunk;
  if (!joined.empty()) llvm::AppendVarints(chunk, {joined.size(), 0});
  std::string section;
  AppendPadded(section, chunk + joined);
  return section;
}

constexpr size_t kBatchSize = 4096;

template <typename Visit>
void ForEachInBatches(size_t count, int jobs, Visit visit) {
  ForEachSlice(count, kBatchSize, jobs, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) visit(i);
  });
}

std::string SummariesOf(const Profile& profile) {
  std::string summaries;
  AppendSummary(summaries, SummarizeCounters(profile, false));
  if (profile.has(kContextSensitive))
    AppendSummary(summaries, SummarizeCounters(profile, true));
  return summaries;
}

// The records, as the buckets of a hash table.
class Buckets {
 public:
  Buckets(const Profile& profile, int version)
      : profile_(profile), version_(version) {}

  // Orders the records by counting, as hashes are spread evenly.
  void Sort(int jobs) {
    const std::deque<Record>& records = profile_.records;
    const std::vector<uint64_t>& hashes = profile_.names.hashes;
    RawVector<uint32_t> places;  // Each record's name at first.
    places.reserve(records.size());
    std::vector<uint8_t> is_used(hashes.size());
    for (const Record& record : records) {
      places.push_back(record.name);
      is_used[record.name] = true;
    }
    names_ = std::ranges::count(is_used, true);
    mask_ = std::bit_ceil(names_ * 4 / 3 + 1) - 1;
    std::vector<uint32_t> starts(mask_ + 2);
    for (const uint32_t name : places) ++starts[hashes[name] & mask_];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (uint32_t& place : places) place = --starts[hashes[place] & mask_];
    entries_.resize(records.size());
    ForEachInBatches(records.size(), jobs, [&](size_t i) {
      const Record& record = records[i];
      entries_[places[i]] = {
          hashes[record.name], &record, SizeOf(record), record.name,
          static_cast<uint32_t>(profile_.NameOf(record).size())};
    });
    const auto less = [&](const Entry& a, const Entry& b) {
      if (a.name_hash != b.name_hash) return a.name_hash < b.name_hash;
      return std::pair(profile_.NameOf(*a.record), a.record->hash) <
             std::pair(profile_.NameOf(*b.record), b.record->hash);
    };
    ForEachInBatches(mask_ + 1, jobs, [&](size_t i) {
      if (starts[i + 1] - starts[i] > 1)
        std::sort(entries_.begin() + starts[i],
                  entries_.begin() + starts[i + 1], less);
    });
  }

  // Then finds where each bucket goes from `offset` on.
  absl::Status Plan(uint64_t offset) {
    constexpr uint64_t kPieceSize = 128 << 10;
    table_.resize(mask_ + 1);
    pieces_.push_back({0, offset});
    for (size_t begin = 0; begin < entries_.size();) {
      const size_t end = EndOfBucket(begin);
      table_[entries_[begin].name_hash & mask_] = offset;
      offset += sizeof(uint16_t);
      for (size_t i = begin, names = 0; i < end; ++i) {
        const Entry& entry = entries_[i];
        names += StartsName(i);
        if (entry.size > UINT32_MAX || names > UINT16_MAX) {
          return absl::OutOfRangeError(
              absl::StrCat("an indexed profile cannot hold the records of ",
                           profile_.NameOf(*entry.record)));
        }
        offset += entry.size;
        if (StartsName(i)) offset += 3 * kWord + entry.name_size;
      }
      begin = end;
      if (end == entries_.size() || offset - pieces_.back().offset > kPieceSize)
        pieces_.push_back({end, offset});
    }
    return absl::OkStatus();
  }

  uint64_t table_offset() const {
    return pieces_.back().offset + PaddingAfter(pieces_.back().offset);
  }
  uint64_t end_offset() const {
    return table_offset() + (2 + table_.size()) * kWord;
  }

  absl::Status Write(int jobs, ByteSink& sink) {
    std::vector<RawVector<char>> buffers(jobs);
    AFDO_RETURN_IF_ERROR(ParallelPipeline(
        pieces_.size() - 1, jobs,
        [&](size_t index, int worker) {
          PutPiece(pieces_[index], pieces_[index + 1], buffers[worker]);
          return absl::OkStatus();
        },
        [&](size_t, int worker) {
          return sink.Write({buffers[worker].data(), buffers[worker].size()});
        }));
    std::string start(PaddingAfter(pieces_.back().offset), '\0');
    AppendWords(start, {table_.size(), names_});
    AFDO_RETURN_IF_ERROR(sink.Write(start));
    if (kSwapLittle)
      std::ranges::transform(table_, table_.begin(), std::byteswap<uint64_t>);
    return sink.Write(
        {reinterpret_cast<const char*>(table_.data()), table_.size() * kWord});
  }

 private:
  // All that planning needs, so that it does not chase pointers.
  struct Entry {
    uint64_t name_hash;
    const Record* record;
    uint64_t size;
    uint32_t name;
    uint32_t name_size;
  };
  // Where some whole buckets start.
  struct Piece {
    size_t entry;
    uint64_t offset;
  };

  uint64_t SizeOfValues(const Record& record) const {
    uint64_t size = kWord;
    for (const Part part : kValueParts) {
      const Extent sites = record.parts[part];
      if (sites.size == 0) continue;
      size += kWord + sites.size + PaddingAfter(sites.size) +
              2 * kWord * profile_.ValuesAt(sites).size();
    }
    return size;
  }

  uint64_t SizeOf(const Record& record) const {
    uint64_t words = 2 + record.parts[kCounters].size;
    if (version_ >= kOldBitmapsVersion) words += 1 + record.parts[kBitmap].size;
    return words * kWord + SizeOfValues(record);
  }

  size_t EndOfBucket(size_t begin) const {
    size_t end = begin + 1;
    while (end < entries_.size() &&
           ((entries_[end].name_hash ^ entries_[begin].name_hash) & mask_) == 0)
      ++end;
    return end;
  }

  bool StartsName(size_t i) const {
    return i == 0 || entries_[i].name != entries_[i - 1].name;
  }

  // Records lie in another order than they are written in. As a call, GCC would
  // drop this for having no effect.
  [[gnu::always_inline]] void Prefetch(size_t i) const {
    constexpr size_t kStage = 8;
    if (i + 2 * kStage >= entries_.size()) return;
    const Entry& far = entries_[i + 2 * kStage];
    __builtin_prefetch(far.record);
    __builtin_prefetch(&far.record->parts.back().size);
    __builtin_prefetch(&profile_.names.pool[far.name]);
    const Record& near = *entries_[i + kStage].record;
    __builtin_prefetch(profile_.CountersOf(near).data());
    const absl::string_view name = profile_.NameOf(near);
    __builtin_prefetch(name.data());
    __builtin_prefetch(name.data() + name.size() / 2);
    __builtin_prefetch(name.data() + name.size());
  }

  void PutPiece(Piece piece, Piece next, RawVector<char>& buffer) const {
    buffer.clear();
    buffer.resize(next.offset - piece.offset);
    char* at = buffer.data();
    for (size_t i = piece.entry; i < next.entry;) {
      const size_t end = EndOfBucket(i);
      char* name_count = std::exchange(at, at + sizeof(uint16_t));
      uint16_t names = 0;
      for (; i < end; ++i) {
        Prefetch(i);
        if (StartsName(i)) {
          PutName(at, i);
          ++names;
        }
        PutRecord(at, *entries_[i].record);
      }
      Put<uint16_t>(name_count, names);
    }
  }

  void PutName(char*& at, size_t i) const {
    const Entry& entry = entries_[i];
    uint64_t data_size = entry.size;
    for (++i; i < entries_.size() && !StartsName(i); ++i)
      data_size += entries_[i].size;
    Put(at, entry.name_hash);
    Put(at, entry.name_size);
    Put(at, data_size);
    std::memcpy(at, profile_.NameOf(*entry.record).data(), entry.name_size);
    at += entry.name_size;
  }

  void PutRecord(char*& at, const Record& record) const {
    Put(at, record.hash);
    Put(at, record.parts[kCounters].size);
    for (const Count count : profile_.CountersOf(record)) Put(at, count);
    if (version_ >= kOldBitmapsVersion) {
      Put(at, record.parts[kBitmap].size);
      for (const uint8_t byte : profile_.BitmapOf(record)) Put(at, byte);
    }
    Put<uint32_t>(at, SizeOfValues(record));
    Put<uint32_t>(at, std::ranges::count_if(kValueParts, [&](Part part) {
                    return record.parts[part].size != 0;
                  }));
    for (const Part part : kValueParts) {
      const Extent sites = record.parts[part];
      if (sites.size == 0) continue;
      Put<uint32_t>(at, part - kCalls);
      Put<uint32_t>(at, sites.size);
      for (uint32_t site = 0; site < sites.size; ++site)
        Put<uint8_t>(at, profile_.ValuesAt(record, part, site).size());
      at = std::fill_n(at, PaddingAfter(sites.size), 0);
      for (const auto [value, count] : profile_.ValuesAt(sites)) {
        Put(at, value);
        Put(at, count);
      }
    }
  }

  const Profile& profile_;
  const int version_;
  uint64_t names_ = 0;
  uint64_t mask_ = 0;
  RawVector<Entry> entries_;
  std::vector<Piece> pieces_;  // And then their end.
  std::vector<uint64_t> table_;
};

}  // namespace

absl::Status WriteIndexed(const Profile& profile, int version, int jobs,
                          ByteSink& sink) {
  Buckets buckets(profile, version);
  std::string summaries;
  ParallelFor(2, profile.records.size() > kBatchSize ? jobs : 1,
              [&](size_t step, int) {
                if (step == 0) buckets.Sort(jobs);
                if (step == 1) summaries = SummariesOf(profile);
              });
  const std::string ids =
      version >= kBinaryIdsVersion ? BinaryIdsOf(profile) : "";
  const std::string vtables =
      version >= kVtablesVersion ? VtableNamesOf(profile) : "";

  const auto header = [&](uint64_t table_offset, uint64_t ids_offset) {
    std::string words;
    AppendWords(words,
                {kIndexedMagic, profile.flags | version, 0, 0, table_offset});
    if (version >= kMemProfVersion) AppendWords(words, {0});
    if (version >= kBinaryIdsVersion) AppendWords(words, {ids_offset});
    if (version >= kTracesVersion) AppendWords(words, {0});
    if (version >= kVtablesVersion)
      AppendWords(words, {ids_offset + ids.size()});
    return words + summaries;
  };
  AFDO_RETURN_IF_ERROR(buckets.Plan(header(0, 0).size()));
  AFDO_RETURN_IF_ERROR(
      sink.Write(header(buckets.table_offset(), buckets.end_offset())));
  AFDO_RETURN_IF_ERROR(buckets.Write(jobs, sink));
  return sink.Write(ids + vtables);
}

}  // namespace afdo::instr
