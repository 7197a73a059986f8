#include "afdo/formats/instr/raw_program.h"

#include <algorithm>
#include <utility>

#include "afdo/base/status_macros.h"

namespace afdo::instr {
namespace {

// In a temporal profile, a record's counters start with a timestamp.
uint32_t TimestampSlots(const RawHeader& header) {
  return (header.flags & kTemporal) != 0 ? kWord / header.counter_size() : 0;
}

const char* FaultOf(const RawRecord& raw, const RawHeader& header) {
  const uint64_t size = header.counter_size();
  if (raw.counters <= TimestampSlots(header)) return "a record has no counters";
  if ((raw.counter_offset & (size - 1)) != 0 ||
      raw.counter_offset + raw.counters * size > header.counters * size)
    return "a record's counters lie outside the profile's";
  if (uint64_t{raw.bitmap_offset} + raw.bitmap_bytes > header.bitmap_bytes)
    return "a record's bitmap lies outside the profile's";
  return nullptr;
}

void AppendRun(uint32_t from, Extent to, std::vector<Run>& runs) {
  if (to.size == 0) return;
  if (!runs.empty() && runs.back().from + runs.back().size == from &&
      runs.back().to + runs.back().size == to.first) {
    runs.back().size += to.size;
  } else {
    runs.push_back({from, to.size, to.first});
  }
}

absl::StatusOr<std::vector<uint32_t>> InternNames(const Reading& reading,
                                                  const RawVector<char>& bytes,
                                                  uint64_t offset) {
  absl::StatusOr<std::vector<uint32_t>> ids =
      reading.names.InternChunks({bytes.data(), bytes.size()});
  if (!ids.ok()) return reading.input.Error(offset, ids.status().message());
  return ids;
}

size_t BytesOf(const RawProgram& program) {
  constexpr size_t kOverhead = 512;
  return kOverhead + program.records.size() * sizeof(RawRecord) +
         program.names.size() + program.vtable_names.size();
}

}  // namespace

absl::Status RawProgram::Understand(const RawHeader& header,
                                    const Reading& reading) {
  constexpr size_t kBatchSize = 512;
  // Copies of a weak function may share their counters, but it must not take
  // quadratic time to add a file.
  constexpr uint64_t kMostSharing = 4;
  AFDO_ASSIGN_OR_RETURN(
      vtables, InternNames(reading, vtable_names, header.vtable_names_offset));
  AFDO_ASSIGN_OR_RETURN(const std::vector<uint32_t> ids,
                        InternNames(reading, names, header.names_offset));
  const auto by_hash = reading.names.ByHash(ids);
  const uint32_t skipped = TimestampSlots(header);
  uint64_t claimed = 0;
  struct alignas(64) Batch {
    absl::Span<const RawRecord> raw;
    std::vector<Record> records;
  };
  std::vector<Batch> batches(reading.jobs);
  const auto refuse = [&](const RawRecord& raw, const char* fault) {
    return reading.input.Error(
        header.records_offset + (&raw - records.data()) * header.record_size,
        fault);
  };
  const auto check = [&](size_t index, int worker) {
    Batch& batch = batches[worker];
    batch.raw =
        absl::MakeConstSpan(records).subspan(index * kBatchSize, kBatchSize);
    batch.records.clear();
    for (const RawRecord& raw : batch.raw) {
      const auto name = by_hash.find(raw.name_hash);
      if (name == by_hash.end())
        return refuse(raw, "a record's name is missing");
      if (const char* fault = FaultOf(raw, header)) return refuse(raw, fault);
      batch.records.push_back({.hash = raw.hash,
                               .name = name->second,
                               .parts = {{{0, raw.counters - skipped},
                                          {0, raw.bitmap_bytes},
                                          {0, raw.sites[0]},
                                          {0, raw.sites[1]},
                                          {0, raw.sites[2]}}}});
    }
    return absl::OkStatus();
  };
  const auto place = [&](size_t, int worker) {
    auto& [some, placed] = batches[worker];
    for (const RawRecord& raw : some) {
      claimed += uint64_t{raw.counters} + raw.bitmap_bytes;
      if (claimed > kMostSharing * (header.counters + header.bitmap_bytes))
        return refuse(raw, "too many records share their counters");
    }
    AFDO_RETURN_IF_ERROR(reading.target.Place(absl::MakeSpan(placed)));
    for (size_t i = 0; i < some.size(); ++i) {
      const std::array<Extent, kParts>& parts = placed[i].parts;
      AppendRun(some[i].counter_offset / header.counter_size() + skipped,
                parts[kCounters], counters);
      AppendRun(some[i].bitmap_offset, parts[kBitmap], bitmaps);
      if ((parts[kCalls].size | parts[kSizes].size | parts[kVtables].size) != 0)
        sites.push_back({parts[kCalls], parts[kSizes], parts[kVtables]});
    }
    return absl::OkStatus();
  };
  AFDO_RETURN_IF_ERROR(
      ParallelPipeline((records.size() + kBatchSize - 1) / kBatchSize,
                       reading.jobs, check, place));
  for (std::vector<Run>* runs : {&counters, &bitmaps}) {
    if (!std::ranges::is_sorted(*runs, {}, &Run::from))
      std::ranges::sort(*runs, {}, &Run::from);
  }
  return absl::OkStatus();
}

std::shared_ptr<const RawProgram> ProgramCache::Find(const std::string& key) {
  const std::lock_guard lock(mutex_);
  const auto found = programs_.find(key);
  return found == programs_.end() ? nullptr : found->second;
}

void ProgramCache::Keep(const std::string& key,
                        std::shared_ptr<const RawProgram> program,
                        size_t names) {
  const size_t budget = (16 << 20) + 4 * sizeof(RawRecord) * names;
  const std::lock_guard lock(mutex_);
  if (bytes_ > budget) {
    programs_.clear();
    bytes_ = 0;
  }
  std::shared_ptr<const RawProgram>& kept = programs_[key];
  if (kept != nullptr) bytes_ -= BytesOf(*kept);
  kept = std::move(program);
  bytes_ += BytesOf(*kept);
}

}  // namespace afdo::instr
