#ifndef AFDO_FORMATS_INSTR_RECORD_BATCH_H_
#define AFDO_FORMATS_INSTR_RECORD_BATCH_H_

#include <cstdint>
#include <vector>

#include "afdo/formats/instr/reading.h"

namespace afdo::instr {

// Collects records that come whole, one after another, so that the target's
// and the names' locks are taken once for many.
class RecordBatch {
 public:
  explicit RecordBatch(const Reading& reading) : reading_(reading) {}

  bool is_full() const { return records_.size() >= 1024; }

  // `name` must stay until Flush(). The Add functions are for this record.
  void Start(absl::string_view name, uint64_t hash) {
    names_.push_back({name});
    records_.push_back({.hash = hash});
    starts_.push_back(cells_.size());
  }
  void AddCounter(Count count) {
    Record& record = records_.back();
    if (record.parts[kCounters].size == 0) record.marked = count >= kWarmMark;
    Append(kCounters, count);
  }
  void AddBitmapByte(uint8_t byte) { Append(kBitmap, byte); }
  void AddSites(Part part, uint32_t count) {
    records_.back().parts[part].size = count;
  }
  void AddValue(Part part, uint32_t site, uint64_t value, Count count) {
    cells_.push_back({site, part, false, count, value});
  }

  absl::Status Flush();

  // Those of the records of the last Flush().
  absl::Span<const uint64_t> name_hashes() const { return name_hashes_; }

 private:
  void Append(Part part, Count count) {
    Record& record = records_.back();
    const uint32_t index = record.parts[part].size++;
    if (count != 0) cells_.push_back({index, part, record.marked, count, 0});
  }

  const Reading& reading_;
  std::vector<Name> names_;
  std::vector<Record> records_;
  std::vector<size_t> starts_;  // Of each record's cells.
  std::vector<Cell> cells_;     // Placed within their record.
  std::vector<uint32_t> ids_;
  std::vector<uint64_t> name_hashes_;
};

}  // namespace afdo::instr

#endif  // AFDO_FORMATS_INSTR_RECORD_BATCH_H_
