#include "afdo/formats/instr/record_batch.h"

#include "afdo/base/status_macros.h"

namespace afdo::instr {

absl::Status RecordBatch::Flush() {
  ids_.resize(names_.size());
  name_hashes_.resize(names_.size());
  reading_.names.Intern(names_, ids_.data(), name_hashes_.data());
  for (Record& record : records_) record.name = ids_[record.name];
  AFDO_RETURN_IF_ERROR(reading_.target.Place(absl::MakeSpan(records_)));
  for (size_t i = 0; i < cells_.size(); ++i)
    cells_[i].place += records_[owners_[i]].parts[cells_[i].part].first;
  reading_.target.Add(cells_);
  flushed_ += records_.size();
  names_.clear();
  records_.clear();
  owners_.clear();
  cells_.clear();
  return absl::OkStatus();
}

}  // namespace afdo::instr
