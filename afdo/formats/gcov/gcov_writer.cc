#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/parallel.h"
#include "afdo/base/prefetch.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/gcov/gcov_format.h"
#include "afdo/formats/gcov/gcov_layout.h"
#include "afdo/io/words.h"
#include "gcov_model/canonicalize.h"
#include "gcov_model/summary.h"

namespace afdo {
namespace gcov {
namespace {

constexpr std::endian kOrder = std::endian::native;

class alignas(64) Buffer {
 public:
  char* Extend(size_t size) {
    bytes_.resize(bytes_.size() + size);
    return bytes_.data() + bytes_.size() - size;
  }
  void CutAt(const char* end) { bytes_.resize(end - bytes_.data()); }
  size_t size() const { return bytes_.size(); }

  void U32(uint32_t word) { StoreU32(Extend(4), word, kOrder); }
  void U64(uint64_t number) { StoreU64(Extend(8), number, kOrder); }
  void String(absl::string_view text, size_t unit) {
    const size_t units = text.size() / unit + 1;
    U32(units);
    char* const start = Extend(units * unit);
    std::fill(start + text.copy(start, text.size()), start + units * unit,
              '\0');
  }
  // Compilers ignore a section's length, so it is not worth a pass to find.
  void StartSection(uint32_t tag, uint32_t words = 0) {
    U32(tag);
    U32(words);
  }

  absl::Status FlushTo(ByteSink& sink) {
    absl::Status status = sink.Write({bytes_.data(), bytes_.size()});
    bytes_.clear();
    return status;
  }

 private:
  RawVector<char> bytes_;
};

void PutSummary(const Summary& summary, Buffer& out) {
  out.U32(kSummaryTag);
  for (const uint64_t number :
       {summary.total, summary.max_count, summary.max_head_count,
        summary.num_counts, summary.num_functions,
        uint64_t{summary.entries.size()}}) {
    out.U64(number);
  }
  for (const SummaryEntry& entry : summary.entries) {
    out.U32(entry.cutoff);
    out.U64(entry.hot.min_count);
    out.U64(entry.hot.num_counts);
  }
}

// Lists the files in use, and returns each file's index.
std::vector<uint32_t> PutFiles(const SymbolTable& symbols, Buffer& out) {
  std::vector<uint32_t> index(symbols.file_count(), kNoFileIndex);
  std::vector<FileId> files;
  for (SymbolId id = 0; id < symbols.size(); ++id) {
    const FileId file = symbols.file(id);
    if (file != kNoFile && std::exchange(index[file], 0) != 0)
      files.push_back(file);
  }
  std::ranges::sort(files, {}, [&](FileId file) { return symbols.path(file); });
  out.U32(files.size());
  for (uint32_t i = 0; i < files.size(); ++i) {
    index[files[i]] = i;
    out.String(symbols.path(files[i]), 1);
  }
  return index;
}

std::vector<absl::string_view> NamesWithSeveralFiles(
    const SymbolTable& symbols) {
  std::vector<absl::string_view> names;
  for (SymbolId id = 1; id < symbols.size(); ++id) {
    const absl::string_view name = symbols.name(id);
    if (symbols.file(id - 1) != kNoFile && symbols.name(id - 1) == name &&
        (names.empty() || names.back() != name)) {
      names.push_back(name);
    }
  }
  return names;
}

// A symbol's index is its id plus 1, because name 0 is reserved and empty.
absl::Status WriteNames(const Profile& profile, const WriteOptions& options,
                        Buffer& out, ByteSink& sink) {
  const SymbolTable& symbols = profile.symbols;
  const Format format = options.format;
  out.StartSection(kNamesTag);
  std::vector<uint32_t> file_index;
  if (HasFiles(format)) file_index = PutFiles(symbols, out);
  const auto put = [&](absl::string_view name, FileId file, Buffer& to) {
    to.String(name, StringUnit(format));
    if (HasFiles(format)) to.U32(file_index[file]);
  };
  std::vector<absl::string_view> shared;
  if (profile.lists_shared_names_without_file)
    shared = NamesWithSeveralFiles(symbols);
  out.U32(1 + symbols.size() + shared.size());
  put("", kNoFile, out);
  AFDO_RETURN_IF_ERROR(out.FlushTo(sink));

  const std::vector<Batch> batches = SplitIntoBatches(symbols);
  std::vector<Buffer> buffers(options.jobs);
  AFDO_RETURN_IF_ERROR(ParallelPipeline(
      batches.size(), options.jobs,
      [&](size_t batch, int worker) {
        for (SymbolId id = batches[batch].begin; id < batches[batch].end;
             ++id) {
          if (constexpr SymbolId kAhead = 8; id + kAhead < symbols.size())
            Prefetch(symbols.name(id + kAhead));
          if ((!HasFiles(format) && symbols.file(id) != kNoFile) ||
              absl::StrContains(symbols.name(id), '\0')) {
            return absl::FailedPreconditionError(
                absl::StrCat("this version of gcov cannot hold the symbol ",
                             symbols.Describe(id)));
          }
          put(symbols.name(id), symbols.file(id), buffers[worker]);
        }
        return absl::OkStatus();
      },
      [&](size_t, int worker) { return buffers[worker].FlushTo(sink); }));
  for (const absl::string_view name : shared) put(name, kNoFile, out);
  return absl::OkStatus();
}

class FunctionEncoder {
 public:
  // Canonical order is the file's order, so this is one pass. Each record adds
  // itself to a counter that its parent has written already. Returns false if
  // a location does not fit.
  bool Put(const FunctionPart& part, bool timestamp) {
    const auto& [function, begin, end] = part;
    if (begin == 0) {
      out.U64(std::min(function.head_count, kMaxGccCount));
      if (timestamp) out.U64(function.timestamp);
    }
    // For records from `begin` on, after one for those of earlier parts.
    if (counters_.size() <= end - begin) counters_.resize(end - begin + 1);
    char** const counters = counters_.data();
    std::array<char, 8> unused = {};
    counters[0] = unused.data();
    const auto count_in_parent = [=, first = begin](const Record& record) {
      // Masks, since the branch between body and position is unpredictable.
      char* const counter =
          counters[std::max(record.parent + 1, first) - first] +
          (4 & -uint64_t{record.is_body()});
      StoreU32(counter, LoadU32(counter, kOrder) + 1, kOrder);
    };

    const Record* const records = function.records.data();
    char* at = out.Extend((end - begin) * kTargetSize);
    if (begin == 0) {
      StoreU32(at, function.symbol() + 1, kOrder);
      StoreU64(at + 4, 0, kOrder);
      counters[1] = at + 4;
      at += kBodySize;
    }
    Location all_locations = 0;
    for (size_t i = std::max(begin, 1U); i < end; ++i) {
      const Record record = records[i];
      const Count count = std::min(record.count, kMaxGccCount);
      const uint32_t name = record.symbol() + 1;
      const uint64_t if_body = -uint64_t{record.is_body()};
      count_in_parent(record);
      if (record.is_target()) {
        StoreU32(at, kCallTargetKind, kOrder);
        StoreU64(at + 4, name, kOrder);
        StoreU64(at + 12, count, kOrder);
        at += kTargetSize;
        continue;
      }
      all_locations |= record.location;
      StoreU32(at, PackLocation(record.location), kOrder);
      StoreU32(at + 4, name & if_body, kOrder);
      StoreU64(at + 8, count & ~if_body, kOrder);
      counters[i - begin + 1] = at + 4 + (4 & if_body);
      static_assert(kPositionSize == kCallsiteSize);
      at += kPositionSize;
    }
    for (size_t i = end;
         i < function.records.size() && records[i].parent >= begin; ++i) {
      if (records[i].parent < end) count_in_parent(records[i]);
    }
    out.CutAt(at);
    return (all_locations & kWideLocationBits) == 0;
  }

  Buffer out;

 private:
  std::vector<char*> counters_;
};

void SortBatch(const PartBatch& batch, int worker, Canonicalizer& order) {
  for (size_t i = batch.functions.begin; i < batch.functions.end; ++i)
    order.Sort(i, worker);
}

// Sorts the functions that batches share, and then others while `goes_on`.
void SortAhead(absl::Span<const PartBatch> batches, int jobs,
               const std::atomic<bool>& goes_on, Canonicalizer& order) {
  std::vector<size_t> shared;
  for (const PartBatch& batch : batches) {
    if (batch.first_record != 0) shared.push_back(batch.functions.begin);
  }
  shared.erase(std::unique(shared.begin(), shared.end()), shared.end());
  ParallelFor(shared.size(), jobs,
              [&](size_t i, int worker) { order.Sort(shared[i], worker); });
  ParallelFor(batches.size(), jobs, [&](size_t i, int worker) {
    if (goes_on) SortBatch(batches[i], worker, order);
  });
}

// In parts, so that a large function's encoding is never resident.
absl::Status WriteFunctions(const Profile& profile, const WriteOptions& options,
                            absl::Span<const PartBatch> batches,
                            Canonicalizer& order, ByteSink& sink) {
  // Batches take unequal times to sort, so threads would wait for each other.
  constexpr int kDepth = 3;
  std::vector<FunctionEncoder> encoders(size_t{kDepth} * options.jobs);
  return ParallelPipeline(
      batches.size(), options.jobs,
      [&](size_t batch, int slot) {
        SortBatch(batches[batch], slot / kDepth, order);
        absl::Status status;
        batches[batch].ForEach(profile, [&](const FunctionPart& part) {
          if (encoders[slot].Put(part, options.format == Format::kGcov3))
            return;
          status.Update(absl::FailedPreconditionError(
              absl::StrCat(profile.symbols.Describe(part.function.symbol()),
                           " has a line offset or discriminator above 65535, "
                           "which gcov cannot hold")));
        });
        return status;
      },
      [&](size_t, int slot) { return encoders[slot].out.FlushTo(sink); },
      kDepth);
}

absl::Status WriteSections(const Profile& profile, const WriteOptions& options,
                           Canonicalizer& order, Buffer& out, ByteSink& sink) {
  const std::vector<PartBatch> batches = SplitIntoParts(profile);
  // Only one thread at a time can write, so the others sort meanwhile.
  absl::Status names;
  std::atomic<bool> is_writing = true;
  RunTogether(
      options.jobs,
      [&] {
        names = WriteNames(profile, options, out, sink);
        is_writing = false;
      },
      [&] { SortAhead(batches, options.jobs, is_writing, order); });
  AFDO_RETURN_IF_ERROR(names);
  out.StartSection(kFunctionsTag);
  out.U32(profile.functions.size());
  AFDO_RETURN_IF_ERROR(out.FlushTo(sink));
  return WriteFunctions(profile, options, batches, order, sink);
}

void PutTrailer(const Statistics& statistics, Buffer& out) {
  out.StartSection(kModulesTag);
  out.U32(0);
  out.StartSection(kWorkingSetTag, kWorkingSetSize * kWorkingSetEntrySize / 4);
  for (const HotCounts& entry : statistics.working_set) {
    out.U32(Saturate(entry.num_counts, UINT32_MAX));
    out.U64(entry.min_count);
  }
}

}  // namespace
}  // namespace gcov

absl::StatusOr<WriteReport> WriteGcov(Profile& profile,
                                      const WriteOptions& options,
                                      ByteSink& sink) {
  const Statistics statistics = Summarize(profile, kMaxGccCount, options.jobs);
  gcov::Buffer out;
  out.U32(kGcovMagic);
  out.U32(GcovVersionOf(options.format));
  out.U32(0);
  if (options.format == Format::kGcov3)
    gcov::PutSummary(statistics.summary, out);
  Canonicalizer order(profile, options.jobs);
  const absl::Status status =
      gcov::WriteSections(profile, options, order, out, sink);
  order.Finish();  // After a failure too, or the profile would be in pieces.
  AFDO_RETURN_IF_ERROR(status);
  gcov::PutTrailer(statistics, out);
  AFDO_RETURN_IF_ERROR(out.FlushTo(sink));
  return WriteReport{.saturated = statistics.saturated};
}

}  // namespace afdo
