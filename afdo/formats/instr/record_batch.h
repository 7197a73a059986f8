#ifndef AFDO_FORMATS_INSTR_RECORD_BATCH_H_
#define AFDO_FORMATS_INSTR_RECORD_BATCH_H_

#include <cstdint>
#include <vector>

#include "afdo/formats/instr/reading.h"

namespace afdo::instr {

// Collects records that come whole, one after another, so that the target's
// and the names' locks are taken once for many. Each thread has its own.
class RecordBatch {
 public:
  explicit RecordBatch(const Reading& reading) : reading_(reading) {}

  bool is_full() const { return records_.size() >= 1024; }

  // `name` must stay until Flush(). What follows is for this record.
  void Start(absl::string_view name, uint64_t hash) {
    if (names_.empty() || names_.back().text.data() != name.data())
      names_.push_back({name});
    Record& record = records_.emplace_back();
    record.hash = hash;
    record.name = names_.size() - 1;
  }
  void SetSize(Part part, uint32_t size) {
    records_.back().parts[part].size = size;
  }
  // A counter or a bitmap byte, in order.
  [[gnu::always_inline]] void AddCount(Part part, uint32_t index, Count count) {
    if (count == 0) return;
    bool& marked = records_.back().marked;
    marked |= index == 0 && count >= kWarmMark;
    Append({index, part, marked, count, 0});
  }
  void AddValue(Part part, uint32_t site, uint64_t value, Count count) {
    Append({site, part, false, count, value});
  }

  absl::Status Flush();

  // How many records have been flushed.
  uint64_t flushed() const { return flushed_; }
  // Of the last Flush(), once for records that had the same view of a name.
  absl::Span<const uint64_t> name_hashes() const { return name_hashes_; }

 private:
  [[gnu::always_inline]] void Append(const Cell& cell) {
    cells_.emplace_back() = cell;
    owners_.push_back(records_.size() - 1);
  }

  const Reading& reading_;
  std::vector<Name> names_;
  std::vector<Record> records_;   // Their names are indexes into `names_`.
  std::vector<Cell> cells_;       // Placed within their record.
  std::vector<uint32_t> owners_;  // Each cell's record.
  std::vector<uint32_t> ids_;
  std::vector<uint64_t> name_hashes_;
  uint64_t flushed_ = 0;
};

}  // namespace afdo::instr

#endif  // AFDO_FORMATS_INSTR_RECORD_BATCH_H_
