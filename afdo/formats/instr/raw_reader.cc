#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/instr/raw_records.h"
#include "afdo/formats/instr/raw_targets.h"
#include "afdo/formats/instr/recognize.h"
#include "gcov_model/instr/versions.h"

namespace afdo::instr {
namespace {

// No run counts so far, so a larger counter is damage.
constexpr Count kMaxRawCounter = Count{1} << 56;

struct HeaderField {
  int since;
  uint64_t RawHeader::* member;  // Null if we have no use for it.
  uint64_t limit = UINT64_MAX;
};

constexpr HeaderField kHeaderFields[] = {
    {7, &RawHeader::id_bytes, kMaxEntries},
    {7, &RawHeader::records, kMaxEntries},
    {7, &RawHeader::padding_before_counters, kMaxEntries},
    {7, &RawHeader::counters, kMaxEntries},
    {7, &RawHeader::padding_after_counters, kMaxEntries},
    {9, &RawHeader::bitmap_bytes, kMaxEntries},
    {9, &RawHeader::padding_after_bitmaps, kMaxEntries},
    {11, &RawHeader::uniform_counters},
    {11, &RawHeader::padding_after_uniform, kMaxEntries},
    {11, nullptr},  // The uniform counters' delta.
    {7, &RawHeader::name_bytes, UINT32_MAX},
    {7, &RawHeader::counter_delta},
    {9, &RawHeader::bitmap_delta},
    {7, nullptr},  // The names' address.
    {10, &RawHeader::vtables, kMaxEntries},
    {10, &RawHeader::vtable_name_bytes, UINT32_MAX},
    {7, nullptr},  // The last kind of value.
};

// For each raw version, the first and last indexed version of its compilers.
constexpr std::array<std::pair<int, int>, 5> kIndexedVersions = {
    {{7, 7}, {7, 10}, {11, 11}, {12, 13}, {13, 13}}};

// A sequence that is expected to equal a known one, and is only stored once it
// does not.
template <typename T>
class Repetition {
 public:
  // `known`, if any, is as long as this will be. `room` need not be right.
  Repetition(const RawVector<T>* known, size_t room)
      : known_(known), room_(room) {}

  bool is_repeated() const { return known_ != nullptr; }

  void Append(const T* items, size_t count) {
    if (is_repeated() &&
        std::memcmp(known_->data() + matched_, items, count * sizeof(T)) == 0) {
      matched_ += count;
      return;
    }
    Detach();
    Store(items, count);
  }

  RawVector<T> Take() && {
    Detach();
    return std::move(own_);
  }

 private:
  void Detach() {
    own_.reserve(room_);
    if (is_repeated()) Store(std::exchange(known_, nullptr)->data(), matched_);
  }
  void Store(const T* items, size_t count) {
    own_.resize(own_.size() + count);
    std::copy_n(items, count, own_.end() - count);
  }

  const RawVector<T>* known_;
  size_t room_;
  size_t matched_ = 0;
  RawVector<T> own_;
};

// A counter or a byte that has changed since the program started.
struct Touched {
  uint32_t index;
  Count count;
};

// Calls `visit` with the place of each that a record has, and itself.
template <typename Visit>
void ForEachPlaced(absl::Span<const Touched> touched,
                   absl::Span<const Run> runs, Visit visit) {
  for (const Run& run : runs) {
    while (!touched.empty() && touched.front().index < run.from)
      touched.remove_prefix(1);
    for (const Touched& one : touched) {
      if (one.index - run.from >= run.size) break;
      visit(run.to + (one.index - run.from), one);
    }
  }
}

// Reads one of a file's profiles.
class ProfileReader {
 public:
  ProfileReader(const Reading& reading, ProgramCache& programs)
      : reading_(reading), input_(reading.input), programs_(programs) {}

  absl::Status Read() {
    const uint64_t start = input_.offset();
    AFDO_RETURN_IF_ERROR(ReadHeader());
    AFDO_RETURN_IF_ERROR(
        ReadBinaryIds(reading_, header_.id_bytes, header_.swap));
    AFDO_ASSIGN_OR_RETURN(const std::shared_ptr<const RawProgram> program,
                          ReadProgram());
    AFDO_RETURN_IF_ERROR(AddCounters(*program));
    AFDO_RETURN_IF_ERROR(AddValues(*program));
    return AddFacts(*program, start);
  }

 private:
  absl::Status ReadHeader() {
    constexpr char kWhat[] = "the header";
    const uint64_t start = input_.offset();
    AFDO_ASSIGN_OR_RETURN(const absl::string_view magic,
                          ReadBytes(input_, kWord, kWhat));
    if (!StartsAsRaw(magic))
      return input_.Error(start, "expected another profile, or the file's end");
    header_.swap = Load(magic.data(), false) >> 56 != kRawMagic >> 56;
    header_.pointer_size =
        Load(magic.data(), header_.swap) == kRawMagic ? kWord : 4;
    AFDO_ASSIGN_OR_RETURN(const VersionWord word,
                          ReadVersion(input_, header_.swap, "raw",
                                      kOldestRawVersion, kNewestRawVersion));
    header_.version = word.version;
    header_.flags = word.flags;
    for (const HeaderField& field : kHeaderFields) {
      if (field.since > header_.version) continue;
      AFDO_ASSIGN_OR_RETURN(const uint64_t value,
                            ReadWord(input_, header_.swap, kWhat));
      if (value > field.limit) {
        return input_.Error(input_.offset() - kWord,
                            absl::StrCat("the header gives a size of ", value,
                                         "; the limit is ", field.limit));
      }
      if (field.member != nullptr) header_.*field.member = value;
    }
    if (header_.uniform_counters != 0)
      return input_.Error(start, "a GPU's uniform counters are not supported");
    if (header_.records == 0 && header_.counters != 0)
      return RefuseCorrelated(input_, start);
    return absl::OkStatus();
  }

  // It holds all that RawProgram::Understand() takes from the header.
  std::string CacheKey() const {
    return absl::StrCat(
        header_.flags, " ", header_.records, " ", header_.counters, " ",
        header_.bitmap_bytes, " ", header_.name_bytes, " ",
        header_.vtable_name_bytes, " ",
        header_.id_bytes == 0 ? "" : reading_.facts.binary_ids.back());
  }

  // How many entries memory may be set aside for, before they have arrived.
  size_t Room(uint64_t count, size_t size) const {
    return std::min(count, input_.remaining().value_or(0) / size);
  }

  // Reads up to the values. The counters, which lie within, are set aside.
  absl::StatusOr<std::shared_ptr<const RawProgram>> ReadProgram() {
    const std::string key = CacheKey();
    std::shared_ptr<const RawProgram> known = programs_.Find(key);
    const RecordCodec codec = CodecFor(header_);
    Repetition records(known ? &known->records : nullptr,
                       Room(header_.records, codec.size));
    Repetition names(known ? &known->names : nullptr,
                     Room(header_.name_bytes, 1));
    Repetition vtable_names(known ? &known->vtable_names : nullptr,
                            Room(header_.vtable_name_bytes, 1));
    AFDO_RETURN_IF_ERROR(ReadRecords(codec, records));
    AFDO_RETURN_IF_ERROR(ReadCounters());
    header_.names_offset = input_.offset();
    AFDO_RETURN_IF_ERROR(ReadNames(header_.name_bytes, names));
    AFDO_RETURN_IF_ERROR(ReadVtables());
    header_.vtable_names_offset = input_.offset();
    AFDO_RETURN_IF_ERROR(ReadNames(header_.vtable_name_bytes, vtable_names));
    if (records.is_repeated() && names.is_repeated() &&
        vtable_names.is_repeated())
      return known;
    auto program = std::make_shared<RawProgram>(
        RawProgram{std::move(records).Take(), std::move(names).Take(),
                   std::move(vtable_names).Take()});
    AFDO_RETURN_IF_ERROR(program->Understand(header_, reading_));
    programs_.Keep(key, program, reading_.names.size());
    return program;
  }

  absl::Status ReadRecords(RecordCodec codec, Repetition<RawRecord>& records) {
    header_.records_offset = input_.offset();
    header_.record_size = codec.size;
    addresses_.reserve(Room(header_.records, codec.size));
    std::array<RawRecord, 128> some;
    return ReadEntries(input_, header_.records, codec.size, some.size(),
                       "the records",
                       [&](const char* bytes, uint64_t first, size_t count) {
                         addresses_.resize(first + count);
                         codec.decode(header_, bytes, first,
                                      {some.data(), count}, &addresses_[first]);
                         records.Append(some.data(), count);
                       });
  }

  // Finds the entries whose bits are not all those of `kUntouched`.
  template <typename Entry, uint64_t kUntouched>
  absl::Status ReadTouched(uint64_t entries, const char* what,
                           RawVector<Touched>& touched) {
    constexpr size_t kStride = 8 * kWord / sizeof(Entry);
    const bool swap = header_.swap;
    const auto take = [&](const char* bytes, uint64_t first, size_t count) {
      touched.resize(touched.size() + count);
      Touched* next = touched.data() + touched.size() - count;
      for (size_t i = 0; i < count; i += kStride) {
        if (i + kStride <= count) {
          uint64_t changes = 0;
#pragma GCC unroll 8
          for (size_t word = 0; word < 8; ++word) {
            changes |= Load(bytes + i * sizeof(Entry) + word * kWord, false) ^
                       kUntouched;
          }
          if (changes == 0) continue;
        }
        for (size_t j = i; j < std::min(i + kStride, count); ++j) {
          const Entry entry = Load<Entry>(bytes + j * sizeof(Entry), swap);
          *next = {static_cast<uint32_t>(first + j), entry};
          next += entry != static_cast<Entry>(kUntouched);
        }
      }
      touched.resize(next - touched.data());
    };
    return ReadEntries(input_, entries, sizeof(Entry), 1024, what, take);
  }

  absl::Status ReadCounters() {
    constexpr char kWhat[] = "the counters";
    AFDO_RETURN_IF_ERROR(
        SkipBytes(input_, header_.padding_before_counters, kWhat));
    counters_offset_ = input_.offset();
    // A byte counter is cleared when its code runs.
    AFDO_RETURN_IF_ERROR(
        (header_.counter_size() == 1
             ? ReadTouched<uint8_t, UINT64_MAX>(header_.counters, kWhat,
                                                counters_)
             : ReadTouched<uint64_t, 0>(header_.counters, kWhat, counters_)));
    AFDO_RETURN_IF_ERROR(
        SkipBytes(input_, header_.padding_after_counters, kWhat));
    AFDO_RETURN_IF_ERROR((ReadTouched<uint8_t, 0>(header_.bitmap_bytes,
                                                  "the bitmaps", bitmaps_)));
    return SkipBytes(
        input_, header_.padding_after_bitmaps + header_.padding_after_uniform,
        "the bitmaps");
  }

  absl::Status ReadNames(uint64_t size, Repetition<char>& names) {
    AFDO_RETURN_IF_ERROR(
        ReadEntries(input_, size, 1, SIZE_MAX, "the names",
                    [&](const char* bytes, uint64_t, size_t count) {
                      names.Append(bytes, count);
                    }));
    return SkipBytes(input_, PaddingAfter(size), "the names");
  }

  absl::Status ReadVtables() {
    const bool swap = header_.swap;
    const size_t pointer = header_.pointer_size;
    return ReadEntries(
        input_, header_.vtables, kWord + 2 * pointer, 1, "the vtables",
        [&](const char* bytes, uint64_t, size_t) {
          vtables_.push_back({pointer == kWord
                                  ? Load(bytes + kWord, swap)
                                  : Load<uint32_t>(bytes + kWord, swap),
                              Load(bytes, swap),
                              Load<uint32_t>(bytes + kWord + pointer, swap)});
        });
  }

  absl::Status AddCounters(const RawProgram& program) {
    std::array<Cell, 1024> cells;
    size_t size = 0;
    const auto add = [&](uint32_t place, Part part, Count count) {
      cells[size++] = {place, part, false, count, 0};
      if (size == cells.size())
        reading_.target.Add({cells.data(), std::exchange(size, 0)});
    };
    const bool are_bytes = header_.counter_size() == 1;
    const Touched* damaged = nullptr;
    ForEachPlaced(counters_, program.counters,
                  [&](uint32_t place, const Touched& counter) {
                    if (counter.count > kMaxRawCounter) damaged = &counter;
                    if (!are_bytes || counter.count == 0)
                      add(place, kCounters, are_bytes ? 1 : counter.count);
                  });
    if (damaged != nullptr) {
      return input_.Error(counters_offset_ + damaged->index * kWord,
                          absl::StrCat("a counter is ", damaged->count,
                                       ", which no run can reach"));
    }
    ForEachPlaced(bitmaps_, program.bitmaps,
                  [&](uint32_t place, const Touched& byte) {
                    add(place, kBitmap, byte.count);
                  });
    reading_.target.Add({cells.data(), size});
    return absl::OkStatus();
  }

  absl::Status AddValues(const RawProgram& program) {
    constexpr char kWhat[] = "the values";
    std::vector<Cell> cells;
    for (const std::array<Extent, 3>& places : program.sites) {
      if (!input_.Fill(kWord)) return input_.Truncated(kWhat);
      const uint32_t size =
          Load<uint32_t>(input_.window().data(), header_.swap);
      if (!input_.Fill(size)) return input_.Truncated(kWhat);
      const auto add = [&](Part part, uint32_t site, uint64_t value,
                           Count count) {
        cells.push_back(
            {places[part - kCalls].first + site, part, false, count, value});
      };
      std::array<uint32_t, 3> sites = {};
      const auto note = [&](Part part, uint32_t count) {
        sites[part - kCalls] = count;
      };
      if (!ParseValues({input_.window().data(), size}, header_.swap, note,
                       add) ||
          !std::ranges::equal(sites, places, {}, {}, &Extent::size))
        return input_.Error(input_.offset(), "a block of values is damaged");
      input_.Skip(size);
    }
    if (cells.empty()) return absl::OkStatus();
    NameCallTargets(program.records, addresses_, absl::MakeSpan(cells));
    NameVtables(absl::MakeSpan(vtables_), absl::MakeSpan(cells));
    reading_.target.Add(cells);
    return absl::OkStatus();
  }

  absl::Status AddFacts(const RawProgram& program, uint64_t start) {
    FileFacts& facts = reading_.facts;
    facts.version = std::max(facts.version, header_.version);
    // With nothing instrumented, the runtime's defaults are all that it says.
    if (header_.records == 0) return absl::OkStatus();
    const auto [low, high] =
        kIndexedVersions[header_.version - kOldestRawVersion];
    Origin origin = {low, low, high};
    if (!program.bitmaps.empty())
      origin.bitmap_version = std::min(low, kNewBitmapsVersion);
    if (facts.records == 0) facts.flags = header_.flags;
    const absl::Status addable =
        CheckAddable({"the first profile", facts.flags, facts.origin},
                     {"this one", header_.flags, origin});
    if (!addable.ok()) return input_.Error(start, addable.message());
    facts.flags |= header_.flags;
    facts.origin.Add(origin);
    facts.records += header_.records;
    facts.vtables.insert(facts.vtables.end(), program.vtables.begin(),
                         program.vtables.end());
    return absl::OkStatus();
  }

  const Reading& reading_;
  Input& input_;
  ProgramCache& programs_;
  RawHeader header_;
  uint64_t counters_offset_ = 0;
  // What differs from run to run.
  RawVector<uint64_t> addresses_;
  RawVector<Touched> counters_;
  RawVector<Touched> bitmaps_;
  std::vector<RawVtable> vtables_;
};

// Returns whether anything follows.
bool SkipZeros(Input& input) {
  while (input.Fill(1)) {
    const size_t zeros = input.window().find_first_not_of('\0');
    input.Skip(std::min(zeros, input.window().size()));
    if (zeros != absl::string_view::npos) return true;
  }
  return false;
}

}  // namespace

absl::Status ReadRaw(const Reading& reading, ProgramCache& programs) {
  do {
    AFDO_RETURN_IF_ERROR(ProfileReader(reading, programs).Read());
  } while (SkipZeros(reading.input));
  return absl::OkStatus();
}

}  // namespace afdo::instr
