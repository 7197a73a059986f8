#include "afdo/formats/instr/record_batch.h"

#include "afdo/base/status_macros.h"

namespace afdo::instr {

absl::Status RecordBatch::Flush() {
  ids_.resize(names_.size());
  name_hashes_.resize(names_.size());
  reading_.names.Intern(names_, ids_.data(), name_hashes_.data());
  for (size_t i = 0; i < records_.size(); ++i) records_[i].name = ids_[i];
  AFDO_RETURN_IF_ERROR(reading_.target.Place(absl::MakeSpan(records_)));
  starts_.push_back(cells_.size());
  for (size_t i = 0; i < records_.size(); ++i) {
    for (size_t at = starts_[i]; at < starts_[i + 1]; ++at)
      cells_[at].place += records_[i].parts[cells_[at].part].first;
  }
  reading_.target.Add(cells_);
  reading_.facts.records += records_.size();
  names_.clear();
  records_.clear();
  starts_.clear();
  cells_.clear();
  return absl::OkStatus();
}

}  // namespace afdo::instr
