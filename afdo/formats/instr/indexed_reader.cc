#include <algorithm>
#include <bit>
#include <vector>

#include "afdo/base/status_macros.h"
#include "afdo/formats/instr/pieces.h"
#include "afdo/formats/instr/record_batch.h"
#include "gcov_model/instr/versions.h"

namespace afdo::instr {
namespace {

// A name and its records, of which only the sizes have been checked.
struct Entry {
  uint64_t hash;  // Of the name, as the file has it.
  uint64_t offset;
  uint64_t name_start;  // In its piece.
  uint64_t name_size;
  uint64_t data_size;
};

// One thread's reader of entries.
class alignas(64) EntryReader {
 public:
  explicit EntryReader(const Reading& reading)
      : reading_(reading), batch_(reading) {}

  // Those of the next piece.
  std::vector<Entry>& entries() { return entries_; }

  absl::Status Read(absl::string_view piece) {
    const Input& input = reading_.input;
    for (const Entry& entry : entries_) {
      const char* const name = piece.data() + entry.name_start;
      absl::string_view data(name + entry.name_size, entry.data_size);
      do {
        if (!TakeRecord({name, entry.name_size}, data))
          return input.Error(entry.offset, "a function's record is damaged");
      } while (!data.empty());
    }
    AFDO_RETURN_IF_ERROR(batch_.Flush());
    for (size_t i = 0; i < entries_.size(); ++i) {
      if (entries_[i].hash != batch_.name_hashes()[i])
        return input.Error(entries_[i].offset, "a name differs from its hash");
    }
    return absl::OkStatus();
  }

  void AddFacts(FileFacts& facts) const {
    facts.records += batch_.flushed();
    if (has_bitmaps_)
      facts.origin.bitmap_version = std::min(facts.version, kNewBitmapsVersion);
  }

 private:
  bool TakeRecord(absl::string_view name, absl::string_view& data) {
    if (data.size() < kWord) return false;
    batch_.Start(name, Load(data.data(), kSwapLittle));
    data.remove_prefix(kWord);
    if (!TakeCounts<kCounters>(data) ||
        (reading_.facts.version >= kOldBitmapsVersion &&
         !TakeCounts<kBitmap>(data)) ||
        data.size() < kWord)
      return false;
    const uint32_t size = Load<uint32_t>(data.data(), kSwapLittle);
    if (size > data.size()) return false;
    const absl::string_view block(data.data(), size);
    data.remove_prefix(size);
    return ParseValues(
        block, kSwapLittle, [&](auto... sites) { batch_.SetSize(sites...); },
        [&](auto... entry) { batch_.AddValue(entry...); });
  }

  // A length, and a word for each counter or byte.
  template <Part kPart>
  bool TakeCounts(absl::string_view& data) {
    if (data.size() < kWord) return false;
    const uint64_t length = Load(data.data(), kSwapLittle);
    if (length >= data.size() / kWord || length > kMaxEntries) return false;
    const char* const words = data.data() + kWord;
    data.remove_prefix((1 + length) * kWord);
    if (length == 0) return kPart != kCounters;
    batch_.SetSize(kPart, length);
    // Most records are short and all zeros, and a loop's end is hard to
    // predict.
    const auto word_at = [&](uint64_t i) {
      return Load(words + std::min(i, length - 1) * kWord, kSwapLittle);
    };
    const bool may_count = ((length - 1) / 4 | word_at(0) | word_at(1) |
                            word_at(2) | word_at(3)) != 0;
    for (uint32_t i = 0; may_count && i < length; ++i) {
      const uint64_t word = Load(words + i * kWord, kSwapLittle);
      batch_.AddCount(kPart, i, kPart == kBitmap ? word & UINT8_MAX : word);
    }
    has_bitmaps_ |= kPart == kBitmap;
    return true;
  }

  const Reading& reading_;
  RecordBatch batch_;
  std::vector<Entry> entries_;
  bool has_bitmaps_ = false;
};

// Walks the file from its start to its end, so that it is never resident.
class IndexedReader {
 public:
  explicit IndexedReader(const Reading& reading)
      : reading_(reading), input_(reading.input), facts_(reading.facts) {}

  absl::Status Read() {
    AFDO_RETURN_IF_ERROR(ReadHeader());
    AFDO_RETURN_IF_ERROR(SkipSummary());
    if ((facts_.flags & kContextSensitive) != 0)
      AFDO_RETURN_IF_ERROR(SkipSummary());
    AFDO_RETURN_IF_ERROR(ReadBuckets());
    AFDO_RETURN_IF_ERROR(CheckTable());
    AFDO_RETURN_IF_ERROR(ReadIds());
    AFDO_RETURN_IF_ERROR(ReadVtableNames());
    AFDO_RETURN_IF_ERROR(SkipTraces());
    // Two files that were joined would otherwise count as the first.
    return input_.Fill(1)
               ? input_.Error(input_.offset(), "unexpected data after the end")
               : absl::OkStatus();
  }

 private:
  // A name's hash as the file has it, and where.
  struct Stored {
    uint64_t hash;
    uint64_t offset;
  };

  absl::StatusOr<uint64_t> Word(const char* what) {
    return ReadWord(input_, kSwapLittle, what);
  }

  absl::Status SkipWords(uint64_t count, const char* what) {
    return SkipBytes(input_, SaturatingMultiply(count, kWord), what);
  }

  absl::Status SkipTo(uint64_t offset, const char* what) {
    if (offset >= input_.offset())
      return SkipBytes(input_, offset - input_.offset(), what);
    return input_.Error(input_.offset(), "the header's offsets are damaged");
  }

  absl::Status ReadHeader() {
    constexpr char kWhat[] = "the header";
    AFDO_RETURN_IF_ERROR(SkipWords(1, kWhat));
    AFDO_ASSIGN_OR_RETURN(const VersionWord word,
                          ReadVersion(input_, kSwapLittle, "indexed",
                                      kOldestVersion, kNewestVersion));
    facts_.version = word.version;
    facts_.flags = word.flags;
    facts_.origin = {word.version, word.version, word.version};
    uint64_t unused = 0;
    uint64_t hash_function = 0;
    for (const auto& [since, field] : {std::pair(kOldestVersion, &unused),
                                       {kOldestVersion, &hash_function},
                                       {kOldestVersion, &table_offset_},
                                       {kMemProfVersion, &unused},
                                       {kBinaryIdsVersion, &ids_offset_},
                                       {kTracesVersion, &traces_offset_},
                                       {kVtablesVersion, &vtables_offset_}}) {
      if (since > word.version) continue;
      AFDO_ASSIGN_OR_RETURN(*field, Word(kWhat));
    }
    return hash_function == 0
               ? absl::OkStatus()
               : input_.Error(3 * kWord, "names are not hashed with MD5");
  }

  absl::Status SkipSummary() {
    constexpr char kWhat[] = "the summary";
    AFDO_ASSIGN_OR_RETURN(const uint64_t fields, Word(kWhat));
    AFDO_ASSIGN_OR_RETURN(const uint64_t entries, Word(kWhat));
    return SkipWords(SaturatingAdd(fields, SaturatingMultiply(entries, 3)),
                     kWhat);
  }

  absl::Status ReadBuckets() {
    std::vector<EntryReader> readers(reading_.jobs, EntryReader(reading_));
    AFDO_RETURN_IF_ERROR(ForEachPiece(
        reading_.jobs,
        [&](int worker) { return CutPiece(readers[worker].entries()); },
        [&](absl::string_view piece, int worker) {
          return readers[worker].Read(piece);
        }));
    for (const EntryReader& reader : readers) reader.AddFacts(facts_);
    return absl::OkStatus();
  }

  absl::StatusOr<absl::string_view> CutPiece(std::vector<Entry>& entries) {
    for (entries.clear();;) {
      const absl::string_view window = input_.window();
      AFDO_ASSIGN_OR_RETURN(const size_t needed, FindEntries(entries));
      names_ += entries.size();
      if (needed == 0 || !entries.empty())
        return window.substr(0, window.size() - input_.window().size());
      if (!input_.Fill(needed)) return input_.Truncated("the records");
    }
  }

  // Passes over some of those in the window. Returns how many bytes the next
  // one takes, as far as is known, or 0 after the last.
  absl::StatusOr<size_t> FindEntries(std::vector<Entry>& entries) {
    constexpr size_t kMostEntries = 1024;
    const char* at = input_.window().data();
    size_t room = input_.window().size();
    uint64_t offset = input_.offset();
    uint32_t left = left_in_bucket_;
    uint64_t size = 0;
    // Less than a word is padding.
    for (; left != 0 || offset + kWord <= table_offset_;
         at += size, room -= size, offset += std::exchange(size, 0), --left) {
      // A bucket starts with its number of entries.
      const size_t lead = left == 0 ? sizeof(uint16_t) : 0;
      size = lead + 3 * kWord;
      if (size > room || entries.size() == kMostEntries) break;
      const Stored stored = {Load(at + lead, kSwapLittle), offset + lead};
      const uint64_t name_size = Load(at + lead + kWord, kSwapLittle);
      const uint64_t data_size = Load(at + lead + 2 * kWord, kSwapLittle);
      const uint64_t name_start = offset - input_.offset() + size;
      size += name_size + data_size;
      if (name_size == 0 || (name_size | data_size) > Input::kMaxWindow ||
          offset + size > table_offset_)
        return input_.Error(stored.offset, "a function's sizes are damaged");
      if (size > room) break;
      if (left == 0) {
        left = Load<uint16_t>(at, kSwapLittle);
        if (left == 0) return input_.Error(offset, "a bucket is empty");
        buckets_.push_back({stored.hash, offset});
      }
      bits_that_differ_ |= stored.hash ^ buckets_.back().hash;
      entries.push_back(
          {stored.hash, stored.offset, name_start, name_size, data_size});
    }
    input_.Skip(offset - input_.offset());
    left_in_bucket_ = left;
    return size;
  }

  // We have no use for the table, but a compiler finds nothing without it.
  absl::Status CheckTable() {
    constexpr char kWhat[] = "the hash table";
    AFDO_RETURN_IF_ERROR(SkipTo(table_offset_, kWhat));
    AFDO_ASSIGN_OR_RETURN(const uint64_t size, Word(kWhat));
    AFDO_ASSIGN_OR_RETURN(const uint64_t names, Word(kWhat));
    const uint64_t mask = size - 1;
    bool is_right = std::has_single_bit(size) && names == names_ &&
                    (bits_that_differ_ & mask) == 0;
    const size_t used = buckets_.size();
    buckets_.push_back({0, 0});  // What any further offset fails to equal.
    size_t next = 0;
    const auto check = [&](const char* bytes, uint64_t first, size_t count) {
      // Without branches, since it is chance which buckets are used.
      uint64_t errors = 0;
      size_t at = next;
      for (size_t i = 0; i < count; ++i) {
        const uint64_t offset = Load(bytes + i * kWord, kSwapLittle);
        const Stored& bucket = buckets_[std::min(at, used)];
        errors |=
            -uint64_t{offset != 0} &
            ((offset ^ bucket.offset) | ((bucket.hash & mask) ^ (first + i)));
        at += offset != 0;
      }
      next = at;
      is_right &= errors == 0;
    };
    if (is_right)
      AFDO_RETURN_IF_ERROR(
          ReadEntries(input_, size, kWord, SIZE_MAX, kWhat, check));
    return is_right && next == used
               ? absl::OkStatus()
               : input_.Error(table_offset_, "the hash table is damaged");
  }

  absl::Status ReadIds() {
    constexpr char kWhat[] = "the binary ids";
    if (facts_.version < kBinaryIdsVersion) return absl::OkStatus();
    AFDO_RETURN_IF_ERROR(SkipTo(ids_offset_, kWhat));
    AFDO_ASSIGN_OR_RETURN(const uint64_t size, Word(kWhat));
    return ReadBinaryIds(reading_, size, kSwapLittle);
  }

  absl::Status ReadVtableNames() {
    constexpr char kWhat[] = "the vtable names";
    if (facts_.version < kVtablesVersion) return absl::OkStatus();
    AFDO_RETURN_IF_ERROR(SkipTo(vtables_offset_, kWhat));
    AFDO_ASSIGN_OR_RETURN(const uint64_t size, Word(kWhat));
    AFDO_ASSIGN_OR_RETURN(const absl::string_view bytes,
                          ReadBytes(input_, size, kWhat));
    absl::StatusOr<std::vector<uint32_t>> ids =
        reading_.names.InternChunks(bytes);
    if (!ids.ok()) return input_.Error(vtables_offset_, ids.status().message());
    facts_.vtables = *std::move(ids);
    return SkipBytes(input_, PaddingAfter(size), kWhat);
  }

  absl::Status SkipTraces() {
    constexpr char kWhat[] = "the traces";
    if (traces_offset_ == 0) return absl::OkStatus();
    AFDO_RETURN_IF_ERROR(SkipTo(traces_offset_, kWhat));
    AFDO_ASSIGN_OR_RETURN(const uint64_t traces, Word(kWhat));
    AFDO_RETURN_IF_ERROR(SkipWords(1, kWhat));
    for (uint64_t i = 0; i < traces; ++i) {
      AFDO_RETURN_IF_ERROR(SkipWords(1, kWhat));
      AFDO_ASSIGN_OR_RETURN(const uint64_t length, Word(kWhat));
      AFDO_RETURN_IF_ERROR(SkipWords(length, kWhat));
    }
    return absl::OkStatus();
  }

  const Reading& reading_;
  Input& input_;
  FileFacts& facts_;
  uint32_t left_in_bucket_ = 0;
  uint64_t table_offset_ = 0;
  uint64_t ids_offset_ = 0;
  uint64_t traces_offset_ = 0;
  uint64_t vtables_offset_ = 0;
  // What the table must say.
  std::vector<Stored> buckets_;    // With the hash of the first name.
  uint64_t bits_that_differ_ = 0;  // Between hashes in one bucket.
  uint64_t names_ = 0;
};

}  // namespace

absl::Status ReadIndexed(const Reading& reading) {
  return IndexedReader(reading).Read();
}

}  // namespace afdo::instr
