#ifndef AFDO_FORMATS_LLVM_RECORD_APPENDER_H_
#define AFDO_FORMATS_LLVM_RECORD_APPENDER_H_

#include <cstdint>

#include "absl/base/optimization.h"
#include "afdo/base/raw_vector.h"
#include "gcov_model/function.h"

namespace afdo::llvm {

// Appends to a function's records, which have spare ones at their end until
// Finish(). The compiler does not inline push_back(), and passing each record
// through memory to it doubles the time of reading.
class RecordAppender {
 public:
  explicit RecordAppender(RawVector<Record>& records)
      : records_(&records), size_(records.size()), room_(size_) {}

  Record& operator[](uint32_t index) { return (*records_)[index]; }
  uint32_t size() const { return size_; }

  // Returns the record's index.
  [[gnu::always_inline]] uint32_t Add(Record record) {
    if (ABSL_PREDICT_FALSE(size_ == room_)) {
      room_ = 2 * size_ + 64;
      records_->resize(room_);
    }
    (*records_)[size_] = record;
    return size_++;
  }

  void Finish() { records_->resize(room_ = size_); }

 private:
  RawVector<Record>* records_;
  size_t size_;
  size_t room_;
};

}  // namespace afdo::llvm

#endif  // AFDO_FORMATS_LLVM_RECORD_APPENDER_H_
